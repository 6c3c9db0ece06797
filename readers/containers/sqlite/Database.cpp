#include "readers/containers/sqlite/Database.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/containers/sqlite/DatabaseFile.h"

#include <QScopeGuard>

#include <sqlite3.h>

#include <thread>

namespace tensorscope::sqlite {
namespace {

/// What this thread's query reads. SQLite calls back on the thread that runs it.
struct Reading {
    DatabaseFile file;
    const Task& task;
    /// A damaged tree may lead round in a ring, or to the same pages again and again.
    std::int64_t stepsLeft;
    std::optional<Error> failure;
};
thread_local Reading* currentReading = nullptr;

int readPage(sqlite3_file*, void* out, int count, sqlite3_int64 offset)
{
    try {
        const std::int64_t read = currentReading->file.read(offset, count, static_cast<std::byte*>(out));
        std::memset(static_cast<std::byte*>(out) + read, 0, count - read);
        return read == count ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
    } catch (...) {
        currentReading->failure = currentError();
        return SQLITE_IOERR_READ;
    }
}

/// As the file is said to be immutable, SQLite neither locks it nor looks for a journal.
int openOurFile(sqlite3_vfs*, const char*, sqlite3_file* file, int flags, int*)
{
    static const sqlite3_io_methods methods{
        .iVersion = 1,
        .xClose = [](sqlite3_file*) { return SQLITE_OK; },
        .xRead = readPage,
        .xWrite = [](sqlite3_file*, const void*, int, sqlite3_int64) { return SQLITE_READONLY; },
        .xTruncate = [](sqlite3_file*, sqlite3_int64) { return SQLITE_READONLY; },
        .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xFileSize =
            [](sqlite3_file*, sqlite3_int64* size) {
                *size = currentReading->file.size();
                return SQLITE_OK;
            },
        .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xCheckReservedLock = [](sqlite3_file*, int* isLocked) { return *isLocked = SQLITE_OK; },
        .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
        .xSectorSize = [](sqlite3_file*) { return 512; },
        .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; }};
    file->pMethods = (flags & SQLITE_OPEN_MAIN_DB) != 0 ? &methods : nullptr;
    return file->pMethods ? SQLITE_OK : SQLITE_CANTOPEN;
}

const char* ourFileSystem()
{
    static sqlite3_vfs system = [] {
        sqlite3_vfs own = *sqlite3_vfs_find(nullptr);
        own.zName = "tensorscope";
        own.xOpen = openOurFile;
        own.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_READONLY; };
        own.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = SQLITE_OK; };
        own.xFullPathname = [](sqlite3_vfs*, const char* name, int size, char* out) {
            sqlite3_snprintf(size, out, "%s", name);
            return SQLITE_OK;
        };
        return own;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&system, 0);
    return system.zName;
}

Value valueIn(sqlite3_stmt* row, int column)
{
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_NULL:
        return {};
    case SQLITE_INTEGER:
        return std::int64_t(sqlite3_column_int64(row, column));
    case SQLITE_FLOAT:
        return sqlite3_column_double(row, column);
    default:
        const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
        return text ? std::string(text, sqlite3_column_bytes(row, column)) : std::string();
    }
}

Table runQuery(const Location& location, const QByteArray& query, const Task& task)
{
    constexpr int stepsPerCheck = 10'000;
    Reading reading{DatabaseFile(location), task, 0};
    reading.stepsLeft = 1'000'000 + 10 * reading.file.storedBytes();
    currentReading = &reading;
    sqlite3* database = nullptr;
    sqlite3_stmt* statement = nullptr;
    const auto close = qScopeGuard([&] {
        sqlite3_finalize(statement);
        sqlite3_close(database);
        currentReading = nullptr;
    });
    int status =
        sqlite3_open_v2("input", &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, ourFileSystem());
    if (status == SQLITE_OK) {
        for (const int setting :
             {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
            sqlite3_db_config(database, setting, 0, nullptr);
        sqlite3_drop_modules(database, nullptr);
        sqlite3_limit(database, SQLITE_LIMIT_LENGTH, int(limits::mebibyte));
        const auto shouldStop = [](void*) {
            return int((currentReading->stepsLeft -= stepsPerCheck) < 0 || currentReading->task.isStopped());
        };
        sqlite3_progress_handler(database, stepsPerCheck, shouldStop, nullptr);
        status = sqlite3_prepare_v2(database, query.constData(), -1, &statement, nullptr);
    }
    Table table{std::size_t(std::max(1, sqlite3_column_count(statement)))};
    std::int64_t bytes = 0;
    while (statement && (status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int column = 0; column < int(table.columns); ++column) {
            const auto* text =
                std::get_if<std::string>(&table.cells.emplace_back(valueIn(statement, column)));
            bytes += std::int64_t(sizeof(Value)) + (text ? std::ssize(*text) : 0);
        }
        if (bytes > limits::inflatedBytes)
            throw Error(Text::tr("a table is past the limit of %1").arg(byteSizeText(limits::inflatedBytes)));
    }
    task.throwIfStopped();
    if (status != SQLITE_DONE)
        throw reading.failure.value_or(Error(
            Text::tr("the database cannot be read: %1").arg(QString::fromUtf8(sqlite3_errmsg(database)))));
    return table;
}

} // namespace

bool isDatabase(const QByteArray& head)
{
    return head.startsWith(QByteArrayView("SQLite format 3\0", 16));
}

QString Table::text(std::size_t row, std::size_t column) const
{
    if (const auto* whole = std::get_if<std::int64_t>(&at(row, column)))
        return QString::number(*whole);
    const auto* text = std::get_if<std::string>(&at(row, column));
    return text ? QString::fromStdString(*text) : QString();
}

double Table::number(std::size_t row, std::size_t column) const
{
    if (const auto* whole = std::get_if<std::int64_t>(&at(row, column)))
        return double(*whole);
    const auto* number = std::get_if<double>(&at(row, column));
    return number ? *number : std::nan("");
}

std::int64_t Table::integer(std::size_t row, std::size_t column) const
{
    const auto* whole = std::get_if<std::int64_t>(&at(row, column));
    return whole ? *whole : 0;
}

Table select(const Location& database, const QByteArray& query, const Task& task)
{
    constexpr int mostTries = 100;
    std::optional<Table> earlier;
    for (int tries = 1;; ++tries) {
        const QByteArray version = versionOf(database);
        Result<Table> table = attemptParsing([&] { return runQuery(database, query, task); });
        const bool isSettled = versionOf(database) == version;
        if (!table && (isSettled || tries >= mostTries))
            throw Error(table.error());
        if (table && isSettled)
            return std::move(*table);
        if (table && earlier) {
            const auto agreed =
                std::size_t(std::ranges::mismatch(table->cells, earlier->cells).in1 - table->cells.begin());
            if (agreed == std::min(table->cells.size(), earlier->cells.size())) {
                table->cells.resize(agreed);
                return std::move(*table);
            }
            if (tries >= mostTries)
                throw Error(Text::tr("it changes too quickly to be read"), database.path(), Error::Kind::Io);
            earlier = std::move(*table);
        } else if (table) {
            earlier = std::move(*table);
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
    }
}

} // namespace tensorscope::sqlite
