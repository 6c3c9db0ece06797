#pragma once

#include "model/curves/CardIndex.h"
#include "model/curves/Hparams.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

/// What the Curves page works out once for all its cards, and the ways in which they change the workspace.
class PageState : public QObject {
    Q_OBJECT

public:
    explicit PageState(ViewContext& context)
        : view(context)
    {
    }

    ViewContext& view;
    CurveSpec spec;
    /// These keep their pointers for as long as they stay the same.
    std::shared_ptr<const ShownRuns> all = std::make_shared<ShownRuns>();
    /// Those that pass the filter and the condition, and of those, the ones that are not hidden.
    std::shared_ptr<const ShownRuns> listed = all;
    std::shared_ptr<const ShownRuns> runs = all;
    std::shared_ptr<const std::set<RunAddress>> hidden = std::make_shared<std::set<RunAddress>>();
    /// Of all runs.
    std::shared_ptr<const Hparams> hparams = std::make_shared<Hparams>();
    std::shared_ptr<const CardIndex> index = std::make_shared<CardIndex>();
    /// The selection whose card has been brought into view.
    TensorAddress revealed;
    /// The id of a card to bring into view, once the grid has it.
    QString wanted;

    /// Takes the spec and the runs from the workspace.
    void refresh();
    /// The tag itself, unless it is derived.
    QString loggedTagOf(const QString& tag) const;
    /// Whose steps the card counts.
    TensorAddress addressOf(const Card& card) const
    {
        return leadingTag(*runs, loggedTagOf(card.tags.value(0)), view.workspace().selection.runAddress());
    }
    std::optional<Step> cursor(const Card& card) const
    {
        return view.workspace().cursor ? view.cursorFor(addressOf(card)) : std::nullopt;
    }
    void edit(const std::function<void(CurveSpec&)>& change) const
    {
        view.session.editSpec<CurveSpec>(change);
    }
    /// Moves the cursor and selects the run. A selected tensor stays selected if that run has it too.
    void pick(const Card& card, const RunAddress& run, Step step);
    void showOnly(const std::vector<RunAddress>& chosen) const;
    void showAllRuns() const;
    void openAsTensor(const RunAddress& run, const QString& tag);

    /// The card that the user last touched.
    const QString& touched() const { return m_touched; }
    void touch(const QString& cardId);
    /// The step under the pointer, which linked charts show too.
    std::optional<Step> hoveredStep() const { return m_hoveredStep; }
    void hover(std::optional<Step> step);

signals:
    void touchedChanged();
    void hoverChanged();
    /// The table or the chart of the runs is up to date.
    void sweepAnswered();

private:
    /// What `all` was made from.
    std::tuple<Snapshot, std::map<RunAddress, int>, std::map<RunAddress, int>, std::map<RunAddress, QString>,
               QStringList>
        m_origin;
    QString m_touched;
    std::optional<Step> m_hoveredStep;
};

} // namespace tensorscope
