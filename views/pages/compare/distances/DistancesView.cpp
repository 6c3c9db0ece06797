#include "views/pages/compare/distances/DistancesView.h"

#include "model/core/Numbers.h"
#include "views/pages/compare/distances/DistancesRecipes.h"
#include "views/pages/compare/distances/MatrixFigure.h"
#include "views/plot/PlotGestures.h"

#include <QScrollArea>

namespace tensorscope {

DistancesView::DistancesView(ViewContext& context)
    : m_context(context)
    , m_lower(makePicturesPart())
{
    setLayout(vbox({m_banner, {splitterOf(Qt::Vertical, {makeMatrixPart(), m_lower}, {2000, 3000}), 1}}));
}

QWidget* DistancesView::makeMatrixPart()
{
    auto* list = new QScrollArea;
    list->setWidget(widgetWith(vbox({m_pickerRows, Gap{.stretch = 1}}, {12, 8, 6, 6})));
    list->setWidgetResizable(true);
    list->setFrameShape(QFrame::NoFrame);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setMinimumWidth(310);

    m_matrix->setAccessibleName(tr("Distances"));
    m_matrix->setMinimumHeight(120);
    m_matrix->onOutdated = [this] { showMatrix(); };
    auto* gestures = new PlotGestures(m_matrix);
    connect(gestures, &PlotGestures::left, this, [this] { m_context.showReadout({}); });
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) {
        const std::optional<CellPlace> place = placeAt(position);
        m_matrix->setCursor(place ? Qt::PointingHandCursor : Qt::ArrowCursor);
        if (!place)
            return m_context.showReadout({});
        const std::optional<double> distance = m_measured.distances->at(place->row, place->column);
        m_context.showReadout(tr("%1 to %2   relative change %3")
                                  .arg(m_table.rows[qsizetype(place->row)],
                                       m_table.rows[qsizetype(place->column)],
                                       distance ? roundedText(*distance, 6) : tr("undefined")));
    });
    connect(gestures, &PlotGestures::clicked, this, [this](QPointF position) {
        if (const std::optional<CellPlace> place = placeAt(position); place && !m_feed.isRunning())
            compareTwo(*place);
    });
    return widgetWith(hbox({{list, 2}, {m_matrix, 3}}));
}

QWidget* DistancesView::makePicturesPart()
{
    m_tensor->setAccessibleName(tr("Side by side"));
    m_tensor->setToolTip(tr("What is drawn for every side. The most changed weight comes first."));
    m_note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(m_tensor, &QComboBox::activated, this, [this](int index) {
        m_context.session.editSpec<CompareSpec>([&](CompareSpec& spec) {
            index -= int(m_measured.areNerfs);
            spec.showsDensity = index < 0;
            if (index >= 0)
                spec.tensor = m_measured.distances->tensors[index].name;
        });
    });
    return widgetWith(vbox({hbox({{m_tensor, 1}, {m_note, 1}}, {10, 6, 6, 2}, 8), {m_pictures, 1}}));
}

void DistancesView::showPickers(const std::vector<SideChoice>& choices)
{
    while (m_pickers.size() + 2 < m_sides.size()) {
        const std::size_t index = m_pickers.size() + 2;
        m_pickers.push_back(new SidePicker(m_context, index));
        const QString name = tr("Remove %1").arg(sideLetter(index));
        QToolButton* remove = flatButton(QStringLiteral("×"), name, [this, index] { removeSide(index); });
        remove->setAccessibleName(name);
        m_pickers.back()->layout()->addWidget(remove);
        m_pickerRows->addWidget(m_pickers.back());
    }
    for (std::size_t index = 0; index < m_pickers.size(); ++index) {
        m_pickers[index]->setVisible(index + 2 < m_sides.size());
        if (index + 2 < m_sides.size())
            m_pickers[index]->follow(choices, m_sides[index + 2]);
    }
}

void DistancesView::removeSide(std::size_t index)
{
    m_context.session.edit([&](Workspace& workspace) {
        CompareSpec spec = specAsShown(m_context.snapshot(), workspace);
        if (index - 2 < spec.more.size())
            spec.more.erase(spec.more.begin() + std::ptrdiff_t(index - 2));
        if (spec.more.empty())
            spec.view = CompareSpec::View::Tensors;
        workspace.setSpec(spec);
    });
}

void DistancesView::follow(const std::vector<Side>& sides, const std::vector<SideChoice>& choices)
{
    m_sides = sides;
    showPickers(choices);
    const Snapshot& snapshot = m_context.snapshot();
    const CompareRules rules = m_context.workspace().spec<CompareSpec>().rules;
    std::vector<SideIdentity> identities;
    std::ranges::transform(sides, std::back_inserter(identities), std::bind_front(identityOf, snapshot));
    const auto work = [snapshot, sides, rules](const Task& task) {
        Measured made{std::make_shared<const Distances>(measureDistances(snapshot, sides, rules, task))};
        made.areNerfs = std::ranges::all_of(sides, [&](const Side& side) {
            return areNerfs(snapshot, {side, side}, task);
        });
        if (made.areNerfs)
            made.labels << tr("Density");
        for (const SharedTensor& tensor : made.distances->tensors)
            made.labels << tensor.sides.front()->label;
        return made;
    };
    m_feed.want({sides, rules, identities}, work, [this](const Result<Measured>& made) {
        m_measured = made.value_or(Measured());
        if (made) {
            std::vector<Error> problems = made->distances->failures;
            addOnce(problems, made->distances->problems);
            QStringList lines = QStringList{sentence(problems)} + made->distances->notices;
            lines.removeAll({});
            m_banner->showText(problems.empty() ? Banner::Tone::Notice : Banner::Tone::Warning,
                               lines.join('\n'));
        } else {
            m_banner->showProblem(made.error());
        }
        setChoices(*m_tensor, m_measured.labels);
        showMatrix();
        showPictures();
        // The options and the figures go by the spec, and these sides have no density.
        if (made && !made->areNerfs && m_context.workspace().spec<CompareSpec>().showsDensity) {
            m_context.session.amend([](Workspace& workspace) {
                auto spec = workspace.spec<CompareSpec>();
                spec.showsDensity = false;
                workspace.setSpec(spec);
            });
        }
    });
    showPictures();
}

void DistancesView::showMatrix()
{
    if (!m_measured.distances)
        return m_matrix->setFigure({});
    m_table = distanceTable(*m_measured.distances, Theme::of(this));
    m_matrix->setFigure(matrixFigure(*m_measured.distances, {m_matrix->size()}, Theme::of(this)));
}

void DistancesView::showPictures()
{
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const bool showsDensity = spec.showsDensity && m_measured.areNerfs;
    m_lower->setVisible(!m_measured.labels.isEmpty());
    m_pictures->setCurrentIndex(int(showsDensity));
    if (showsDensity) {
        m_tensor->setCurrentIndex(0);
        m_note->setText(tr("Ctrl with the wheel moves the slice"));
        return m_slices->follow(m_sides);
    }
    m_slices->pause();
    if (!m_measured.distances || m_measured.distances->tensors.empty())
        return;
    const SharedTensor& tensor = chosenTensorOf(*m_measured.distances, spec);
    m_tensor->setCurrentIndex(int(&tensor - m_measured.distances->tensors.data()) + int(m_measured.areNerfs));
    QStringList lacking;
    for (std::size_t side = 0; side < tensor.sides.size(); ++side) {
        if (!tensor.sides[side])
            lacking << sideLetter(side);
    }
    m_note->setText(shapeText(tensor.sides.front()->tensor.shape())
                    + (lacking.isEmpty() ? QString() : "  ·  " + tr("not in %1").arg(lacking.join(", "))));
    m_heatmaps->follow(m_measured.distances);
}

std::optional<CellPlace> DistancesView::placeAt(QPointF position) const
{
    const auto place = m_measured.distances ? m_table.placeAt(m_matrix->area(), position) : std::nullopt;
    return place && place->row != place->column ? place : std::nullopt;
}

QRectF DistancesView::cellRect(std::size_t from, std::size_t to) const
{
    return m_table.rectOf(m_matrix->area(), {from, to});
}

void DistancesView::compareTwo(CellPlace place)
{
    m_context.showReadout({});
    m_context.session.editSpec<CompareSpec>([&](CompareSpec& spec) {
        spec.a = m_sides[place.row];
        spec.b = m_sides[place.column];
        spec.more.clear();
        for (std::size_t index = 0; index < m_sides.size(); ++index) {
            if (index != place.row && index != place.column)
                spec.more.push_back(m_sides[index]);
        }
        spec.view = CompareSpec::View::Tensors;
    });
}

void DistancesView::pause()
{
    m_feed.pause();
    m_heatmaps->pause();
    m_slices->pause();
}

void DistancesView::forget()
{
    m_feed.forget();
    m_slices->forget();
}

void DistancesView::fit()
{
    if (m_pictures->currentWidget() == m_heatmaps)
        return m_heatmaps->fit();
    m_context.session.editSpec<DensitySpec>([](DensitySpec& spec) { spec.zoom.reset(); });
}

std::shared_ptr<const Distances> DistancesView::finished(const std::vector<Side>& sides) const
{
    const auto& request = m_feed.request();
    return request && std::get<0>(*request) == sides && !m_feed.isRunning() ? m_measured.distances : nullptr;
}

} // namespace tensorscope
