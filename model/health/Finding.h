#pragma once

#include "model/compare/Suspects.h"

namespace tensorscope {

/// Something about a run that its owner should know, and where to see it.
struct Finding {
    enum class Severity { Error, Warning, Note };
    enum class Kind { Nonfinite, Spike, Exploded, Restart, Frozen, Dead, Damaged, Skipped };

    Severity severity = Severity::Note;
    Kind kind = Kind::Damaged;
    /// The run's name is empty for a file that belongs to none.
    RunAddress run;
    /// A curve's tag, a tensor's name or a file's path.
    QString name;
    /// What people call a tensor, where that differs from its name.
    QString label;
    std::optional<Step> step;
    /// The step of the jump that led to it, if that came earlier.
    std::optional<Step> onset;
    StepUnit unit = StepUnit::Iterations;
    /// A few words for a list, and the whole sentence.
    QString title;
    QString message;
    /// The names of the findings that were folded into this one.
    QStringList related;
    QStringList relatedLabels;

    /// A note on what sound trainings do too.
    bool isByDesign = false;
    /// It is on the first capture to turn NaN, while others were still finite.
    bool isOrigin = false;
    bool isOnCurve = false;
    bool isOnHistogram = false;
    std::optional<TensorAddress> tensor;
    /// The checkpoints on either side of it, and the tensors whose change between them is most unusual.
    std::optional<Sides> sides;
    std::vector<Suspect> suspects;

    /// Whose steps `step` is one of.
    TensorAddress address() const { return tensor.value_or(TensorAddress{run.source, run.run, {}, name}); }
    const QStringList& shownRelated() const { return relatedLabels.isEmpty() ? related : relatedLabels; }
};

/// As `check` spells them.
QString severityName(Finding::Severity severity);
QString findingKindName(Finding::Kind kind);

/// "; also a, b and 3 more", or nothing.
QString alsoText(const QStringList& related);

} // namespace tensorscope
