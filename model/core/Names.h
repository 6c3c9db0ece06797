#pragma once

#include "model/core/Error.h"

#include <QStringList>

namespace tensorscope {

/// Orders runs of digits by their value, so that `layer2` comes before `layer10`, in any locale.
struct NaturalOrder {
    bool operator()(const QString& left, const QString& right) const;
};

/// Whether `name` is `pattern` itself or fits it as a glob, in which `*` and `?` also match `/`.
bool matchesPattern(const QString& name, const QString& pattern);
/// No patterns at all match every name.
bool matchesAnyPattern(const QString& name, const QStringList& patterns);
/// What a filter box accepts: every word of `filter` occurs in `name`, in any case, or fits it as a glob.
bool matchesFilter(const QString& name, const QString& filter);

/// "there is no <what> "x"; the nearest are …", for a name that is not among `known`.
Error unknownName(const QString& what, const QString& name, const QStringList& known);
/// Throws unknownName() for the first pattern that matches none of `known`.
void requireMatches(const QString& what, const QStringList& patterns, const QStringList& known);

/// What a curve measures; most telling first.
enum class CurveRole {
    Loss, ///< Or another cost, or a gradient's norm: it fails by rising.
    Score, ///< It fails by falling.
    Unknown,
    Setting, ///< A schedule, a counter or a timing, which may jump as it likes.
};

/// What the words of a curve's tag suggest, in any case and with any separators.
struct TagMeaning {
    enum class Better { Unknown, Lower, Higher };
    /// When it has no value by design.
    enum class Undefined {
        Never,
        AtFirst, ///< The best so far.
        WithoutEpisodes, ///< A statistic of the episodes that have ended.
        WithoutSamples, ///< The score of one class or size.
        WithoutVariance,
    };

    CurveRole role = CurveRole::Unknown;
    Better better = Better::Unknown;
    Undefined undefined = Undefined::Never;
    /// It has the word "loss", which an error rate has not.
    bool isLoss = false;
    /// A loss whose other words say only when and how it was measured: `train/total_loss`.
    bool isWholeLoss = false;
    /// A term that is traded against the others, such as a VAE's KL divergence.
    bool isPenalty = false;
    bool isGradient = false;
    bool isValidation = false;
    /// Only reinforcement learning and GANs log it. Their losses chase a moving target.
    bool showsMovingTarget = false;
    /// In such a training, it is one of those losses or follows from them.
    bool followsMovingTarget = false;
};

/// It matches patterns, which is too slow for each comparison of a sort.
TagMeaning meaningOfTag(const QString& tag);

/// What the name of a saved tensor suggests.
enum class TensorMeaning {
    Unknown,
    /// A table with a row for each token or Gaussian. A row may well be all 0.
    Embedding,
    /// Saved among the weights, but never trained. A mask holds -inf.
    Constant,
    /// A trainer's own record, such as the best loss so far, which starts at infinity.
    Bookkeeping,
};

TensorMeaning meaningOfTensor(const QString& name);

} // namespace tensorscope
