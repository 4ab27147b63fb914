#include "platform/log_file.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <filesystem>

#include "platform/files.hpp"

namespace adit::test {
namespace {

class LogFileTest : public testing::Test {
protected:
    LogFileTest() { std::filesystem::create_directories(folder_); }
    ~LogFileTest() override { std::filesystem::remove_all(folder_); }

    std::string text_of(const char* suffix = "") const { return platform::read_file(path_ + suffix, 1000); }

    const std::string folder_ = testing::TempDir() + "adit-log-" + std::to_string(getpid());
    const std::string path_ = folder_ + "/log";
};

TEST_F(LogFileTest, KeepsWhatIsThereAndOneFileBefore) {
    platform::LogFile(path_, 8).append("one\n");
    platform::LogFile file(path_, 8);
    file.append("two\n");
    EXPECT_EQ(text_of(), "one\ntwo\n");
    for (const char* line : {"three\n", "four\n", "5\n"}) file.append(line);
    EXPECT_EQ(text_of(".1") + '|' + text_of(), "three\n|four\n5\n");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_), {}), 2);
    EXPECT_EQ(std::filesystem::status(path_).permissions(), std::filesystem::perms{0600});
}

TEST_F(LogFileTest, ComesBackAfterItsFolderWasRemoved) {
    platform::LogFile file(path_, 100);
    std::filesystem::remove_all(folder_);
    EXPECT_THROW(file.append("lost\n"), std::runtime_error);
    std::filesystem::create_directory(folder_);
    file.append("kept\n");
    EXPECT_EQ(text_of(), "kept\n");
}

TEST_F(LogFileTest, IsAPlainFile) {
    platform::replace_file(path_, "mine");
    std::filesystem::create_symlink(path_, folder_ + "/soft");
    EXPECT_THROW(platform::LogFile(folder_ + "/soft", 100), std::runtime_error);
    std::filesystem::create_hard_link(path_, folder_ + "/hard");
    ASSERT_EQ(mkfifo((folder_ + "/pipe").c_str(), 0600), 0);
    for (const char* name : {"/hard", "/pipe", "/", "/absent/log"})
        EXPECT_THROW(platform::LogFile(folder_ + name, 100), std::runtime_error) << name;
}

}  // namespace
}  // namespace adit::test
