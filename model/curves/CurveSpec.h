#pragma once

#include "model/curves/ChartSpec.h"
#include "model/run/LoggedSeries.h"

namespace tensorscope {

/// One card of the page: a tag, or scalar tags that the user has put together.
struct Card {
    /// What the spec calls it by: `scalar:train/loss`, `combined:2`.
    QString id;
    SeriesKind kind = SeriesKind::Scalar;
    QStringList tags;
    QStringList rightTags;

    static Card of(SeriesKind kind, const QString& tag);
    bool isCombined() const;
    /// Tensors and meshes are exported from the Tensor page.
    bool isExportable() const { return kind != SeriesKind::Tensor && kind != SeriesKind::Mesh; }
    QString title() const;
    bool operator==(const Card&) const = default;
};

/// How runs are set side by side: in the table, in parallel coordinates, or a result against a
/// hyperparameter.
struct SweepOptions {
    enum class View { Table, Parallel, Scatter };
    enum class Values { Both, Best, Last };

    View view = View::Table;
    /// The columns or axes; none leaves the choice to the view.
    QStringList hparams;
    /// A chart draws the best, unless this says the last.
    Values values = Values::Both;
    /// A RunTable::Heading::key(), or empty for the order of the runs.
    QString sort;
    bool isDescending = false;
    /// For Markdown and LaTeX. None goes by the deviations.
    std::optional<int> decimals;
    /// The scatter chart's hyperparameter.
    QString against;

    Fields fields();
    bool operator==(const SweepOptions&) const = default;
};

/// All that the user has chosen on the Curves page.
struct CurveSpec {
    static constexpr auto key = "curves";

    enum class Tab { All, Scalars, Histograms, Images, Text, Other, Runs };
    enum class CardSize { Small, Medium, Large };

    CurveOptions options;
    Tab tab = Tab::All;
    CardSize cardSize = CardSize::Medium;
    QString tagFilter;
    QString runFilter;
    QString where;
    QStringList derived;
    std::vector<Card> combined;

    /// These hold the ids of cards.
    QStringList pinned;
    QString maximised;
    /// Those whose y axis is of the other kind than the options say.
    QStringList otherScale;
    std::map<QString, Zoom> zooms;

    /// The names of sections.
    QStringList collapsed;
    bool isUnlinked = false;
    /// The x range of all charts, while they are linked.
    std::optional<Interval> linkedRange;

    /// The tags for which isHigherBetter() guesses wrongly.
    QStringList reversedTags;
    /// Those in the table of runs; none leaves the choice to the table.
    QStringList tableTags;
    bool showsOnlyDiffering = false;
    SweepOptions sweep;
    /// By the name of an axis, in fractions of its length. They only show how the runs were last chosen.
    std::map<QString, Interval> brushes;

    /// All of it that the table of runs and its charts depend on.
    CurveSpec forSweep() const;

    /// What the card draws, the runs and the step aside.
    ChartSpec chartFor(const Card& card) const;
    void setZoom(const Card& card, Zoom zoom);
    void resetZooms();
    /// Puts a tag on a combined card, or on a new one beside the tag of a plain card. Gives that card's id.
    QString combine(const Card& card, const QString& tag, bool isOnRight);
    /// Takes a tag off a combined card. The card goes with its last tag.
    void separate(const QString& id, const QString& tag);

    /// Adds a derived curve, or with `oldName`, changes one. An empty definition removes that.
    void derive(const QString& definition, const QString& oldName = {});

    Fields fields();
    bool operator==(const CurveSpec&) const = default;

private:
    bool sharesX(const Card& card) const;
};

/// Adds the item, or removes it if it is there.
void toggleItem(QStringList& items, const QString& item);

} // namespace tensorscope
