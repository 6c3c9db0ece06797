#include "views/pages/compare/PartingView.h"

#include "views/activations/ModelInput.h"
#include "views/activations/PartingRecipe.h"

namespace tensorscope {

PartingView::PartingView(ViewContext& context)
    : m_context(context)
{
    setLayout(vbox({{m_report, 1}, m_input}));
    connect(m_input, &InputBar::abilitiesChanged, this, &PartingView::offerChanged);
    connect(m_report, &ReportView::readout, this, context.showReadout);
    connect(m_report, &ReportView::rowAsked, this, &PartingView::openRow);
}

void PartingView::probe(const Sides& sides)
{
    std::vector<InputBar::Model> models;
    for (const Side& side : {sides.a, sides.b}) {
        const Result<Checkpoint> checkpoint =
            attempt([&] { return checkpointOfSide(m_context.snapshot(), side); });
        if (checkpoint && side.address.name.isEmpty())
            models.push_back({side.address.source, *checkpoint});
    }
    m_input->follow(models.size() == 2 ? models : std::vector<InputBar::Model>(), true);
}

bool PartingView::isOffered() const
{
    return m_input->abilities().canRun || m_input->abilities().needsConfirming();
}

void PartingView::follow(const Sides& sides)
{
    m_sides = sides;
    if (!m_input->isRunning()) {
        m_feed.forget();
        return m_report->showHint(
            tr("Where do A and B part?"),
            isOffered() ? tr("Give both one input, below, to compare their outputs layer by layer.")
                        : tr("This takes two models that can be run."));
    }

    const RunPair requests = runPairOf(m_context.snapshot(), sides, m_input->input());
    if (requests.a.isWaitingForInput())
        return;
    using Shown = std::pair<LayerReportPointer, int>;
    const auto work = [requests, sides, snapshot = m_context.snapshot()](const Task& task) {
        const Parting parting = partingOf(requests, task);
        return Shown(std::make_shared<LayerReport>(partingReport(parting, snapshot, sides, requests.a.input)),
                     int(std::ssize(parting.layers) + parting.onlyA.size()));
    };
    const auto accept = [this](const Result<Shown>& shown) {
        m_firstOfB = shown ? shown->second : 0;
        m_report->setReport(shown.map([](const Shown& made) { return made.first; }));
    };
    if (m_feed.want(requests, work, accept) && !m_report->report())
        m_report->showHint(tr("Running both models…"), {});
}

void PartingView::forget()
{
    m_input->forget();
    m_feed.forget();
}

void PartingView::openRow(int row)
{
    const Snapshot& snapshot = m_context.snapshot();
    const Side& side = row < m_firstOfB ? m_sides.a : m_sides.b;
    const RunPointer run = snapshot.findRun(side.address.runAddress());
    if (!run)
        return;
    const TensorAddress part{side.address.source, side.address.run,
                             partAt(*run, side.address.part, side.step).name};
    const ModelInput input = m_input->input();
    m_context.session.edit([&](Workspace& workspace) {
        editActivations(workspace, part.source, [&](ActivationSpec& spec) { spec.input = input; });
        showActivations(workspace, part, m_report->report()->table.rows[row][1], pageName::layers);
        if (side.step && run->findPart(part.part)->nearest(m_context.cursorFor(part)).step != side.step)
            workspace.cursor = momentAt(snapshot, workspace, part, *side.step);
    });
}

} // namespace tensorscope
