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

    /// What the card draws, the runs and the step aside.
    ChartSpec chartFor(const Card& card) const;
    void setZoom(const Card& card, Zoom zoom);
    void resetZooms();
    /// Puts a tag on a combined card, or on a new one beside the tag of a plain card. Gives that card's id.
    QString combine(const Card& card, const QString& tag, bool isOnRight);
    /// Takes a tag off a combined card. The card goes with its last tag.
    void separate(const QString& id, const QString& tag);

    Fields fields();
    bool operator==(const CurveSpec&) const = default;

private:
    bool sharesX(const Card& card) const;
};

/// Adds the item, or removes it if it is there.
void toggleItem(QStringList& items, const QString& item);

} // namespace tensorscope
