#pragma once

#include "readers/formats/keras/Hdf5File.h"

namespace tensorscope::keras {

/// The catalog of an HDF5 file that Keras wrote, or of plain datasets if it did not. `description` is the
/// model's JSON, where there is one; `version` is that of Keras.
Catalog catalogOf(Hdf5File file, const QByteArray& description, const QString& version, const Task& task);

/// Gives a layer's weights as indexes into the catalog's tensors, in the order of Keras' `layer.weights`.
/// The path has the names of the nested models or TimeDistributed wrappers around the layer, then its own.
using WeightFinder = std::function<std::vector<std::size_t>(const QStringList& path)>;

/// Adds layers and a network to a catalog whose Keras 2 weights are stored in some other way, as in a
/// SavedModel. Roles stay as they are. Throws if `description` is not a model's JSON.
void describeModel(Catalog& catalog, const QByteArray& description, const WeightFinder& weightsOf,
                   const Task& task);

} // namespace tensorscope::keras
