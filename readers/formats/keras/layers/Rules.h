#pragma once

#include "readers/formats/keras/layers/Invocation.h"

// What each class of layer computes. A class is one function, and one line in its family's table.
namespace tensorscope::keras {

/// What becomes of the mask that a layer's input carries.
enum class Masking { Drops, Keeps, Merges };

struct Rule {
    /// Gives shapes when it is given outlines, and values when it is given values.
    std::function<Arrays(Invocation&)> function;
    Masking masking = Masking::Drops;
    bool readsMask = false;
    bool hasWeights = false;
    /// Set where the function gives only shapes, to say why.
    QString refusal;

    /// Empty where the rule cannot do that.
    inference::Operation operation(const Binding& binding, Invocation::Mode mode) const;
};

using Rules = QHash<QString, Rule>;

/// An empty rule for a class that is not known.
Rule ruleFor(const LayerConfig& layer);
QStringList knownLayerTypes();
bool hasWeights(const LayerConfig& layer);
/// The layer's class, or the function that an operation layer calls.
QString operationName(const LayerConfig& layer);

Rules activationRules();
Rules attentionRules();
Rules coreRules();
Rules recurrentRules();
Rules spatialRules();
/// By a function's name in lower case, without its module and underscores.
Rules operationRules();

/// Applies an activation, given as a layer's `activation` setting is.
Array activate(const Invocation& call, const QVariant& activation, const Array& x);
/// The end of a dense or convolutional layer: the bias on `axis` if there is one, then the activation.
Array biasAndActivate(Invocation& call, const Array& x, std::int64_t axis = -1);

} // namespace tensorscope::keras
