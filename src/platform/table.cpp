#include "platform/table.hpp"

#include <algorithm>
#include <functional>

#include "platform/format.hpp"

namespace adit::platform {

std::vector<std::string> Table::lines() const {
    std::vector<std::string> lines(1 + rows_.size());
    for (size_t column = 0; column < columns_.size(); ++column) {
        std::vector<std::string> cells = {columns_[column].heading};
        for (const auto& row : rows_) cells.push_back(column < row.size() ? row[column] : "");
        if (std::all_of(cells.begin() + 1, cells.end(), std::mem_fn(&std::string::empty))) continue;

        size_t width = 0;
        for (const std::string& cell : cells) width = std::max(width, cell.size());
        for (size_t i = 0; i < cells.size(); ++i) {
            lines[i] += columns_[column].align == Align::left
                            ? formatted("  {:<{}}", cells[i], width)
                            : formatted("  {:>{}}", cells[i].empty() ? "-" : cells[i], width);
        }
    }
    for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
    return lines;
}

}  // namespace adit::platform
