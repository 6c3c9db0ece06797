#include "views/plot/FigurePainter.h"

#include "views/plot/FigureEdits.h"
#include "views/plot/Legends.h"
#include "views/plot/Titles.h"
#include "views/plot/Wrapping.h"

// Its templates use Qt's foreach, which this project turns off.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define foreach(variable, container) for (variable : container)
#include <qcustomplot.h>
#undef foreach

namespace tensorscope {
namespace {

/// Leaves its elements where the FigureLayout has put them.
class FixedLayout : public QCPLayoutInset {
public:
    void updateLayout() override { }

    void place(QCPLayoutElement* element, const QRect& rect)
    {
        addElement(element, QRectF());
        element->setAutoMargins(QCP::msNone);
        element->setMargins({});
        element->setOuterRect(rect);
    }
};

/// A panel's axes, with its data between their grids and their ticks.
class PanelRect : public QCPAxisRect {
public:
    PanelRect(QCustomPlot* plot, std::function<void(QPainter&)> paint)
        : QCPAxisRect(plot, false)
        , m_paint(std::move(paint))
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter*) const override { }
    void draw(QCPPainter* painter) override { m_paint(*painter); }

private:
    std::function<void(QPainter&)> m_paint;
};

/// QCustomPlot counts up from a rectangle's last row of pixels, and not from its lower edge.
QRect axisRectFor(const QRectF& area)
{
    return area.toRect().translated(0, 1);
}

/// It runs from 0 to 1, so that it serves any ValueScale.
void setUpAxis(QCPAxis& axis, const FigureLayout::PlacedAxis& placed, bool hasGrid, const Theme& theme)
{
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    bool hasLabels = false;
    for (const auto& [fraction, label] : placed.ticks) {
        ticker->addTick(fraction, label);
        hasLabels |= !label.isEmpty();
    }
    const bool isLevel = axis.orientation() == Qt::Horizontal;
    const int tickLength = hasLabels && (isLevel || !hasGrid) ? 3 : 0;
    const QPen line(blend(theme.border, theme.mutedText, hasGrid ? 0.35 : 1), 1);
    axis.setLayer("axes");
    axis.setRange(0, 1);
    axis.setTicker(ticker);
    // Or a name such as "block2e1" would be set as a power of ten.
    axis.setNumberFormat("g");
    axis.setSubTicks(false);
    axis.setTickLength(0, tickLength);
    axis.setTickPen(tickLength > 0 ? line : QPen(Qt::NoPen));
    axis.setBasePen(isLevel && hasGrid ? line : QPen(Qt::NoPen));
    axis.setTickLabelPadding((isLevel ? 5 : 6) - tickLength);
    axis.setTickLabelFont(figureFont(placed.fontSize));
    axis.setTickLabelRotation(placed.hasTurnedTicks ? -90 : 0);
    axis.setTickLabelColor(theme.mutedText);
    axis.setLabel(placed.label);
    axis.setLabelPadding(isLevel ? 0 : 3);
    axis.setLabelFont(figureFont(axisNameFontSize));
    axis.setLabelColor(theme.text);
    axis.grid()->setLayer("grid");
    axis.grid()->setVisible(hasGrid);
    axis.grid()->setPen(QPen(theme.grid, 1));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

QCPScatterStyle scatterOf(Mark::Kind kind, QPen pen)
{
    const auto shape = kind == Mark::Kind::Nan ? QCPScatterStyle::ssCross
                     : Mark{kind}.isAtTop()    ? QCPScatterStyle::ssTriangle
                                               : QCPScatterStyle::ssTriangleInverted;
    pen.setWidthF(1.6);
    return {shape, pen, pen.color(), 8};
}

} // namespace

/// It is never shown: it draws into whatever device it is given, and holds its elements only meanwhile.
class FigurePainter::Plot : public QCustomPlot {
public:
    Plot()
    {
        // Its own axes serve only the plottables that stand for a legend's entries.
        axisRect()->setVisible(false);
        plotLayout()->addElement(0, 1, m_layout);
        setViewport(idleViewport);
    }

    void paint(QCPPainter& painter, const Figure& figure, const FigureLayout& layout, const Theme& theme)
    {
        QStringList captions;
        for (const Panel& panel : figure.panels)
            captions << panel.title << panel.note;
        const NameSet own(captions);
        for (const auto& [rect, title, note] : layout.titles)
            paintTitle(painter, rect, title, note, theme, figure.names ? *figure.names : own);
        for (std::size_t index = 0; index < layout.panels.size(); ++index)
            addPanel(figure.panels[index], layout.panels[index], theme);
        for (const FigureLayout::PlacedBar& bar : layout.bars)
            addColorBar(bar, theme);
        for (const FigureLayout::PlacedLegend& placed : layout.legends)
            addLegend(placed, theme);

        painter.setMode(QCPPainter::pmNoCaching);
        painter.setMode(QCPPainter::pmNonCosmetic);
        setViewport(layout.bounds.toAlignedRect());
        draw(&painter);
        setViewport(idleViewport);
        m_layout->clear();
        clearPlottables();

        paintTexts(painter, layout.texts, theme);
    }

private:
    /// QCustomPlot draws itself once unasked, into buffers of this size.
    static constexpr QRect idleViewport{0, 0, 1, 1};

    void addPanel(const Panel& panel, const FigureLayout::PlacedPanel& placed, const Theme& theme)
    {
        auto* rect = new PanelRect(this, [&](QPainter& painter) {
            if (panel.paint)
                panel.paint(painter, placed.area, theme);
        });
        m_layout->place(rect, axisRectFor(placed.area));
        setUpAxis(*rect->addAxis(QCPAxis::atBottom), placed.x, panel.x.hasGrid, theme);
        setUpAxis(*rect->addAxis(QCPAxis::atLeft), placed.y, panel.y.hasGrid, theme);
        if (panel.right)
            setUpAxis(*rect->addAxis(QCPAxis::atRight), placed.right, false, theme);
    }

    void addColorBar(const FigureLayout::PlacedBar& bar, const Theme& theme)
    {
        QCPColorGradient gradient;
        gradient.setLevelCount(256);
        for (int level = 0; level < 256; ++level)
            gradient.setColorStopAt(level / 255.0, bar.colors.colorAt(level / 255.0));
        auto* scale = new QCPColorScale(this);
        scale->setType(bar.direction == Qt::Vertical ? QCPAxis::atRight : QCPAxis::atBottom);
        scale->setGradient(gradient);
        m_layout->place(scale, axisRectFor(bar.rect));
        setUpAxis(*scale->axis(), bar.axis, false, theme);
        QCPAxisRect& inner = *scale->axis()->axisRect();
        inner.setAutoMargins(QCP::msNone);
        inner.setMargins({});
        for (QCPAxis* side : inner.axes())
            side->setBasePen(QPen(theme.border, 1));
    }

    void addLegend(const FigureLayout::PlacedLegend& placed, const Theme& theme)
    {
        auto* box = new QCPLegend;
        const int pitch = legendPitch(placed.fontSize);
        const int iconHeight = std::min(14, pitch);
        m_layout->place(box, placed.rect.toRect().adjusted(0, pitch > iconHeight ? 2 : 0, 0,
                                                           pitch > iconHeight ? -1 : 0));
        box->setLayer("legend");
        box->setBorderPen(Qt::NoPen);
        box->setBrush(placed.isInside ? QBrush(withAlpha(theme.canvas, 0.85)) : Qt::NoBrush);
        box->setFont(figureFont(placed.fontSize));
        box->setTextColor(theme.text);
        box->setIconSize(legendIconWidth, iconHeight);
        box->setIconTextPadding(6);
        box->setColumnSpacing(legendColumnGap);
        box->setRowSpacing(pitch - iconHeight);
        box->setFillOrder(QCPLayoutGrid::foColumnsFirst);
        box->setWrap(placed.columns);
        setAutoAddPlottableToLegend(false);
        for (const LegendEntry& entry : placed.entries) {
            QCPAbstractPlottable* icon = nullptr;
            if (entry.fill.isValid()) {
                icon = new QCPBars(xAxis, yAxis);
                icon->setBrush(entry.fill);
            } else {
                QCPGraph* line = addGraph();
                if (entry.mark) {
                    line->setLineStyle(QCPGraph::lsNone);
                    line->setScatterStyle(scatterOf(*entry.mark, entry.pen));
                }
                icon = line;
            }
            icon->setPen(entry.pen);
            icon->setName(entry.label);
            icon->addToLegend(box);
        }
    }

    FixedLayout* m_layout = new FixedLayout;
};

FigurePainter::FigurePainter() = default;

FigurePainter::~FigurePainter() = default;

FigurePainter::Plot& FigurePainter::plot()
{
    if (!m_plot)
        m_plot = std::make_unique<Plot>();
    return *m_plot;
}

void FigurePainter::paint(QPaintDevice& device, const Figure& figure, const FigureLayout& layout,
                          const Theme& theme)
{
    QCPPainter painter(&device);
    plot().paint(painter, figure, layout, theme);
}

void FigurePainter::paint(const Canvas& canvas, const Figure& figure)
{
    Figure shown = figure;
    if (canvas.style().isForFile)
        shown.style = canvas.style();
    shown = edited(std::move(shown), canvas.report);
    if (canvas.takeFigure)
        canvas.takeFigure(shown);
    else
        paint(canvas, {{shown, canvas.rect()}});
}

void FigurePainter::paint(const Canvas& canvas, const std::vector<std::pair<Figure, QRectF>>& figures)
{
    QCPPainter painter;
    canvas.begin(painter);
    painter.setMode(QCPPainter::pmVectorized, canvas.isVector());
    for (const auto& [figure, rect] : figures) {
        const FigureLayout layout = layOut(figure, {QPointF(), rect.size()});
        if (canvas.report) {
            canvas.report->remarks << figure.remarks << layout.remarks;
            canvas.report->remarks.removeDuplicates();
        }
        painter.save();
        painter.translate(rect.topLeft());
        plot().paint(painter, figure, layout, Theme::light());
        painter.restore();
    }
}

Figure titledFigure(const FigureStyle& style, const QString& title, const QString& note)
{
    return {.title = style.titleOr(title),
            .note = note,
            .wrapsNote = true,
            .style = style.isForFile ? std::optional(style) : std::nullopt};
}

Painting paintingOf(Figure figure)
{
    return [figure = std::move(figure)](const Canvas& canvas) { FigurePainter().paint(canvas, figure); };
}

} // namespace tensorscope
