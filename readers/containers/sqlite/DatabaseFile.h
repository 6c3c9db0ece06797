#pragma once

#include "readers/containers/io/Location.h"

#include <unordered_map>

namespace tensorscope::sqlite {

/// A database's pages as of its last commit: those of the file, under those in its write-ahead log, or
/// those that its journal has kept from before a transaction that is not finished.
class DatabaseFile {
public:
    explicit DatabaseFile(const Location& location);

    std::int64_t size() const { return m_size; }
    /// Which no header can overstate.
    std::int64_t storedBytes() const { return m_file->stamp().size + m_log.size(); }
    /// Within one page. Gives fewer bytes than asked for only at the end.
    std::int64_t read(std::int64_t offset, std::int64_t count, std::byte* out) const;

private:
    bool readLog(const Location& database, const char* suffix);
    void addCommittedPages();
    void addJournalledPages();

    std::shared_ptr<const OpenFile> m_file;
    std::int64_t m_size;
    QByteArray m_log;
    std::int64_t m_pageBytes = 0;
    /// From a page's number to its place in the log.
    std::unordered_map<std::int64_t, qsizetype> m_loggedPages;
};

/// Differs after any commit.
QByteArray versionOf(const Location& database);

} // namespace tensorscope::sqlite
