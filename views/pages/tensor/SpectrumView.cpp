#include "views/pages/tensor/SpectrumView.h"

#include "model/core/Numbers.h"
#include "views/plot/PlotGestures.h"
#include "views/spectrum/SpectrumFigure.h"

namespace tensorscope {

SpectrumView::SpectrumView(ViewContext& context, OptionsPanel& panel)
    : StepView(context, panel)
{
    Session& session = context.session;
    m_plot->setAccessibleName(tr("Singular values"));
    addWidget(m_plot);
    setCurrentWidget(m_plot);
    auto* gestures = new PlotGestures(m_plot);
    connect(gestures, &PlotGestures::hovered, this, &SpectrumView::hover);
    connect(gestures, &PlotGestures::left, this, [&context] { context.showReadout({}); });

    m_rows << panel.addSection(tr("Spectrum"));
    m_top = panel.addText(tr("Largest"), {}, bindField<SpectrumSpec>(session, "top"),
                          tr("How many singular values to find"));
    panel.addRow(tr("Minus"), m_minus,
                 tr("Subtract the same tensor of another checkpoint, to see the rank of the change. "
                    "A LoRA adapter is merged into its base."));
    connect(m_minus, &QComboBox::activated, this, [this](int index) {
        m_context.session.editSpec<SpectrumSpec>([&](SpectrumSpec& spec) {
            spec.minusRun = index > 0 ? m_minusRuns[index - 1] : RunAddress();
            spec.minusStep.reset();
        });
    });
    m_minusStep = panel.addText(tr("At step"), {}, bindField<SpectrumSpec>(session, "minus-step"));
    m_overSteps = panel.addCheck(tr("Every step"), bindSpec(session, &SpectrumSpec::isOverSteps));
    m_rows << m_top << m_minus << m_minusStep << m_overSteps
           << panel.addCheck(tr("Log scale"), negated(bindSpec(session, &SpectrumSpec::isLinear)));
    m_readings =
        panel.addReadings(tr("Statistics"), {tr("Rank"), tr("Stable rank"), tr("Spectral norm"), tr("Norm")});
    m_readings[1]->setToolTip(plainTip(tr("How many values lie above what rounding could give")));
    m_readings[2]->setToolTip(plainTip(tr("The sum of the values' squares, over the square of the largest")));
    m_rows << m_readings;
}

SpectrumRequest SpectrumView::requestOf(const TensorStep& tensor, const Workspace& workspace) const
{
    SpectrumRequest request = spectrumRequestOf(tensor, m_stored, workspace.spec<SpectrumSpec>());
    request.cache = m_cache;
    return request;
}

void SpectrumView::showRows(const SpectrumRequest& request, const SpectrumSpec& spec)
{
    const TensorStep& tensor = request.tensor;
    QStringList labels{tr("Nothing")};
    m_minusRuns.clear();
    for (const RunEntry& run : tensor.snapshot.runs()) {
        const std::optional<Side> side =
            SpectrumSpec{.minusRun = run.address}.sideA(tensor.snapshot, tensor.address());
        const bool isOwn = run.address == tensor.address().runAddress();
        if (!side || (isOwn && tensor.step() && tensor.track().size() < 2))
            continue;
        labels.insert(isOwn ? 1 : labels.size(), isOwn ? tr("Another step") : run.label);
        m_minusRuns.insert(isOwn ? m_minusRuns.begin() : m_minusRuns.end(), run.address);
    }
    setChoices(*m_minus, labels);
    const auto chosen = std::ranges::find(m_minusRuns, spec.minusRun);
    m_minus->setCurrentIndex(chosen == m_minusRuns.end() ? 0 : int(chosen - m_minusRuns.begin()) + 1);

    m_top->setPlaceholderText(request.top ? QString::number(*request.top) : tr("all"));
    m_minusStep->setPlaceholderText(spec.minusRun == tensor.address().runAddress() ? tr("first")
                                                                                   : tr("newest"));
    const QHash<QWidget*, bool> isShown{
        {m_minus, !m_minusRuns.empty() || request.minus},
        {m_minusStep,
         request.minus && (spec.minusStep || stepsOf(tensor.snapshot, *request.minus).size() > 1)},
        {m_overSteps, tensor.track().size() > 1}};
    for (QWidget* row : std::as_const(m_rows))
        m_panel.setRowVisible(row, isShown.value(row, true));
}

void SpectrumView::display(const TensorStep& tensor)
{
    m_stored = tensor.known->tensor;
    const SpectrumRequest request = requestOf(tensor, m_context.workspace());
    showRows(request, m_context.workspace().spec<SpectrumSpec>());
    m_step = tensor.step();

    const auto work = [request](const Task& task, const LatestJob::Publish<Spectra>& publish) {
        return spectraOf(request, task, publish);
    };
    const std::size_t count = request.isOverSteps ? tensor.track().size() : 0;
    m_feed.wantInStages<Spectra>({request.keyAt(count > 0 ? count - 1 : tensor.position), count}, work,
                                 [this](Result<Spectra> spectra) {
                                     m_spectra =
                                         spectra ? std::make_shared<Spectra>(std::move(*spectra)) : nullptr;
                                     if (spectra)
                                         return draw();
                                     m_figureFeed.forget();
                                     setReadings(m_readings, {});
                                     showProblem(spectra.error(), tr("No spectrum"));
                                 });
    draw();
}

void SpectrumView::draw()
{
    if (!m_spectra)
        return;
    const std::tuple look(m_spectra, m_step, m_context.workspace().spec<SpectrumSpec>().isLinear,
                          &Theme::of(this));
    const auto work = [look](const Task&) {
        const auto& [spectra, step, isLinear, theme] = look;
        return std::tuple(spectrumFigure(*spectra, step, isLinear, *theme), rankText(spectra->at(step)));
    };
    m_figureFeed.want(look, work, [this, spectra = m_spectra, step = m_step](const auto& drawn) {
        if (!drawn)
            return showProblem(drawn.error(), tr("No spectrum"));
        const Spectrum& main = spectra->at(step);
        setReadings(m_readings,
                    {std::get<QString>(*drawn), main.stableRank() ? roundedText(*main.stableRank()) : "–",
                     roundedText(main.values.front(), 6), roundedText(main.norm, 6)});
        m_plot->setFigure(std::get<Figure>(*drawn));
        setCurrentWidget(m_plot);
    });
}

void SpectrumView::hover(QPointF position)
{
    if (!m_spectra || !m_plot->area().contains(position))
        return m_context.showReadout({});
    const std::vector<double>& values = m_spectra->at(m_step).values;
    const auto index = std::size_t(std::clamp(std::round(m_plot->xAt(position)), 1.0, double(values.size())));
    m_context.showReadout(tr("singular value %1 = %2").arg(index).arg(exactText(values[index - 1])));
}

void SpectrumView::forget()
{
    m_feed.forget();
    m_figureFeed.forget();
}

FigureRecipe SpectrumView::recipe(const TensorStep& tensor, const Workspace& workspace) const
{
    return spectrumRecipe(requestOf(tensor, workspace), workspace.spec<SpectrumSpec>().isLinear);
}

} // namespace tensorscope
