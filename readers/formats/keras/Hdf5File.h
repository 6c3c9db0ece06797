#pragma once

#include "model/catalog/Catalog.h"
#include "model/tensor/ByteSource.h"

#include <QVariantMap>

namespace tensorscope {

/// What an HDF5 file holds. Nothing stays open.
struct Hdf5File {
    /// Every dataset, named by its path with no leading slash, and what is wrong with the file.
    Catalog catalog;
    /// The attributes of every group, by its path; the root's path is empty.
    QMap<QString, QVariantMap> groups;
    /// With Hdf5Detail::Datasets: the attributes of every dataset, and for those that hold references to
    /// objects, the objects' paths in stored order. A reference that leads nowhere is an empty path.
    QMap<QString, QVariantMap> datasets;
    QMap<QString, QStringList> references;

    /// An attribute's strings; none if there is no such attribute, or if it holds something else.
    QStringList texts(const QString& group, const QString& attribute) const;
    QString text(const QString& group, const QString& attribute) const;
};

enum class Hdf5Detail { Groups, Datasets };

/// Whether the signature is at the start of `bytes`, or after a user block.
bool isHdf5(const ByteRange& bytes);
Hdf5File readHdf5(const ByteRange& bytes, const Task& task, Hdf5Detail detail = Hdf5Detail::Groups);

} // namespace tensorscope
