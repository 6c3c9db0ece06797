#pragma once

#include "model/core/Task.h"
#include "readers/containers/io/Location.h"

#include <variant>

// SQLite, reading through a Location. It takes no lock and makes no file, so it can neither stall nor change
// a database that is being written.
namespace tensorscope::sqlite {

bool isDatabase(const QByteArray& head);

using Value = std::variant<std::monostate, std::int64_t, double, std::string>;

struct Table {
    std::size_t columns = 1;
    /// Row by row.
    std::vector<Value> cells;

    std::size_t size() const { return cells.size() / columns; }
    const Value& at(std::size_t row, std::size_t column) const { return cells[row * columns + column]; }
    /// An integer as its digits, and null as nothing.
    QString text(std::size_t row, std::size_t column) const;
    /// NaN unless it is a number.
    double number(std::size_t row, std::size_t column) const;
    std::int64_t integer(std::size_t row, std::size_t column) const;
};

/// Runs a query on tables, never on views. If a commit came between its reads, it is run again until
/// two runs agree in all but their last rows; so order them with the newest last.
Table select(const Location& database, const QByteArray& query, const Task& task = {});

} // namespace tensorscope::sqlite
