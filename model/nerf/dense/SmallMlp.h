#pragma once

#include "model/nerf/dense/Units.h"

#include <QString>

namespace tensorscope::nerf {

struct LayerWeights {
    /// For errors.
    QString name;
    /// `[outputs, inputs]`
    Units matrix;
    Eigen::VectorXf bias;

    Eigen::Index inputs() const { return matrix.cols(); }
    Eigen::Index outputs() const { return matrix.rows(); }
    /// Its last inputs always have these values, so they become part of the bias.
    void fixLastInputs(const Eigen::VectorXf& values);
    void keepFirstOutputs(Eigen::Index count);
};

/// Throws unless the first takes `inputs`, and each other what the one before it gives.
void requireChained(const std::vector<LayerWeights>& layers, Eigen::Index inputs);
/// The same, and the last must have 3 outputs.
void requireColourChain(const std::vector<LayerWeights>& layers, Eigen::Index inputs);

/// One dense layer, laid out for its kernel.
class PackedWeights {
public:
    explicit PackedWeights(const LayerWeights& layer);

    int inputs() const { return m_inputs; }
    int outputs() const { return m_outputs; }
    Units apply(const Units& in, bool hasRelu = false) const;

private:
    int m_inputs;
    int m_outputs;
    std::vector<float> m_packed;
};

/// Dense layers with a ReLU between them. With no layers, it gives what it is given.
class SmallMlp {
public:
    explicit SmallMlp(const std::vector<LayerWeights>& layers = {});

    Units apply(Units values) const;
    std::int64_t multiplications() const;

private:
    std::vector<PackedWeights> m_layers;
};

} // namespace tensorscope::nerf
