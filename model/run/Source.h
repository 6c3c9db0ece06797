#pragma once

#include "model/run/Run.h"

namespace tensorscope {

namespace nerf {
class DataSetReader;
}

/// How to read a file that has no header.
struct RawLayout {
    DType dtype = DType::Float32;
    /// One size may be `unknownSize`, and is then worked out from the file's.
    Shape shape;
    std::int64_t offset = 0;
    bool isBigEndian = false;
    bool isFortran = false;

    bool operator==(const RawLayout&) const = default;
};

/// Something that the user opened.
struct SourceSpec {
    /// Unique among the open sources. Addresses use it, so they survive a move of the files.
    QString name;
    /// Absolute.
    QString path;
    std::optional<RawLayout> raw;
    /// Pasted text that stands in for a file; `path` is then empty.
    QString text;

    bool operator==(const SourceSpec&) const = default;
};

/// A file or folder in an opened folder that was not looked into.
struct PassedOver {
    QString path;
    QString reason;

    bool operator==(const PassedOver&) const = default;
};

/// All that has been read from one SourceSpec, at one moment. Immutable once shared.
struct Source {
    SourceSpec spec;
    bool isFolder = false;
    /// True until the first reading has ended.
    bool isLoading = false;
    /// In natural order of their names. A run that has not changed keeps its pointer.
    std::vector<RunPointer> runs;
    /// Why nothing can be read. A source that has vanished keeps the runs that it had.
    std::optional<Error> failure;
    /// The failure is only that no format fits the file: it may be a raw dump.
    bool isUnrecognised = false;
    /// Damage that reading went on past.
    std::vector<Error> problems;
    std::vector<PassedOver> passedOver;
    /// Null only while it has no runs.
    std::shared_ptr<const nerf::DataSetReader> dataSets;

    RunPointer findRun(const QString& name) const;
    QStringList runNames() const;
};

using SourcePointer = std::shared_ptr<const Source>;

/// A spec for `path`, named after it, but unlike any of `open`.
SourceSpec sourceSpecFor(const QString& path, const std::vector<SourceSpec>& open = {});
QString unusedSourceName(const QString& wanted, const std::vector<SourceSpec>& open);

} // namespace tensorscope
