#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"
#include "model/tensor/DType.h"
#include "model/tensor/Shape.h"

#include <QVariantMap>

namespace tensorscope::hdf5 {

/// A dataset, one column of a table, or an object that cannot be read.
struct Dataset {
    QByteArray path;
    /// The member of a compound type; empty for all of the dataset.
    QByteArray column;
    DType dtype = DType::Float32;
    bool isBigEndian = false;
    Shape shape = {0};
    /// Of the object, which several paths may share.
    quint64 address = 0;
    /// Where its elements lie in order, as they are; negative if only the library can read them.
    qint64 offset = -1;
    /// Why its values cannot be read, if they cannot.
    QString obstacle;
    bool isCutOff = false;

    QByteArray name() const { return column.isEmpty() ? path : path + '/' + column; }
};

struct ObjectListing {
    std::vector<Dataset> datasets;
    /// The attributes of every group, by its path. Text is a QStringList, and one number is that number.
    QMap<QString, QVariantMap> groups;
    /// What was left out, and why.
    QStringList omissions;
    bool isCutOff = false;
};

/// Visits every group of the file once. It reads no dataset's values.
ObjectListing listContents(const ByteRange& bytes, const Task& task);

} // namespace tensorscope::hdf5
