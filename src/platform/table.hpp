#pragma once

#include <string>
#include <vector>

namespace adit::platform {

/// Text in columns, for a terminal.
class Table {
public:
    enum class Align { left, right };

    struct Column {
        std::string heading;
        Align align = Align::right;
    };

    explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

    /// A row may end early.
    void add_row(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

    /// The heading and the rows, each indented by two. A column that is empty in all rows is left out, and
    /// an empty cell of numbers is a dash.
    std::vector<std::string> lines() const;

private:
    std::vector<Column> columns_;
    std::vector<std::vector<std::string>> rows_;
};

}  // namespace adit::platform
