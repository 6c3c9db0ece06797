#include "views/plot/FigureEdits.h"

#include "model/core/Numbers.h"

#include <QPaintEngine>

namespace tensorscope {
namespace {

constexpr QLatin1String noText("none");

/// Qt's SVG writer ignores clipping, so there the part in view is drawn in pixels.
void paintCut(QPainter& painter, const QRectF& area, const std::function<void(QPainter&)>& paint)
{
    if (painter.paintEngine()->type() != QPaintEngine::SVG) {
        painter.save();
        painter.setClipRect(area, Qt::IntersectClip);
        paint(painter);
        return painter.restore();
    }
    const double scale = std::min(6.0, 4096 / std::max(area.width(), area.height()));
    QImage image((area.size() * scale).toSize(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    {
        QPainter inImage(&image);
        inImage.scale(scale, scale);
        inImage.translate(-area.topLeft());
        paint(inImage);
    }
    painter.drawImage(area, image);
}

/// A panel paints its own range into the area that it is given. For other limits, it is given the area that
/// this range then takes.
void setLimits(Panel& panel, Qt::Orientation direction, const Interval& limits)
{
    const bool isLevel = direction == Qt::Horizontal;
    Axis& axis = isLevel ? panel.x : panel.y;
    const ValueScale own = std::exchange(axis.scale, ValueScale(limits, axis.scale.kind()));
    Interval taken{axis.scale.fractionOf(own.range().low), axis.scale.fractionOf(own.range().high)};
    if (panel.aspect)
        panel.aspect = std::clamp(*panel.aspect * (isLevel ? 1 / taken.size() : taken.size()), 1 / 6.0, 6.0);
    if (!isLevel && panel.right) {
        const ValueScale& right = panel.right->scale;
        panel.right->scale = ValueScale(
            {right.valueAt(taken.fractionOf(0)), right.valueAt(taken.fractionOf(1))}, right.kind());
    }
    if (axis.isReversed == isLevel)
        taken = {1 - taken.high, 1 - taken.low};
    if (!panel.paint)
        return;
    panel.paint = [=, paint = panel.paint](QPainter& painter, const QRectF& area, const Theme& theme) {
        const QRectF whole = isLevel ? QRectF(area.left() + taken.low * area.width(), area.top(),
                                              taken.size() * area.width(), area.height())
                                     : QRectF(area.left(), area.top() + taken.low * area.height(),
                                              area.width(), taken.size() * area.height());
        paintCut(painter, area, [&](QPainter& cut) { paint(cut, whole, theme); });
    };
}

/// Applies one figure's edits.
class Editor {
public:
    Editor(Figure& figure, FigureReport& report)
        : m_figure(figure)
        , m_report(report)
    {
    }

    /// The first label counts, and those that are like it. The others name something else.
    void rename(const QString& flag, const std::vector<QString*>& labels, const QString& text)
    {
        if (labels.empty())
            return refuse(!text.isEmpty(), Text::tr("the figure has nothing for --%1 to name").arg(flag));
        const QString own = *labels.front();
        m_report.editable[flag] = own;
        for (QString* label : labels) {
            if (*label == own && !text.isEmpty())
                *label = text == noText ? QString() : text;
        }
    }

    void editAxis(Qt::Orientation direction, const QString& label, const std::optional<Interval>& limits)
    {
        const QString name = direction == Qt::Horizontal ? "x" : "y";
        const auto member = direction == Qt::Horizontal ? &Panel::x : &Panel::y;
        std::vector<QString*> labels;
        std::optional<Axis> first;
        for (Panel& panel : m_figure.panels) {
            Axis& axis = panel.*member;
            if (axis.isShown && !first)
                first = axis;
            if (axis.isShown && bool(axis.ticks) == bool(first->ticks))
                labels.push_back(&axis.label);
        }
        rename(name + "-label", labels, label);

        if (!first || !isNumeric(*first) || first->scale.kind() == ScaleKind::SymmetricLog)
            return refuse(limits.has_value(), Text::tr("the figure's %1 axis takes no limits").arg(name));
        const Interval own = first->scale.range();
        m_report.editable[name + "-limits"] = roundedText(own.low, 3) + ',' + roundedText(own.high, 3);
        if (!limits || *limits == own)
            return;
        if (!first->scale.canPlace(limits->low))
            throw Error(Text::tr("the %1 axis is logarithmic, so its limits must be above 0").arg(name));
        // Beyond that, a painter's coordinates overflow.
        constexpr double closestView = 1e-4;
        if (!(first->scale.fractionOf(limits->high) - first->scale.fractionOf(limits->low) > closestView))
            throw Error(Text::tr("the limits of the %1 axis are too close together").arg(name));
        for (Panel& panel : m_figure.panels) {
            if (isNumeric(panel.*member) && (panel.*member).scale == first->scale)
                setLimits(panel, direction, *limits);
        }
    }

    void editLegend(const FigureEdits& edits)
    {
        std::vector<LegendEntry>& legend = m_figure.legend;
        std::ranges::transform(legend, std::back_inserter(m_report.legend), &LegendEntry::label);
        if (!legend.empty())
            m_report.editable["legend"] = {};
        refuse(legend.empty() && edits.legend != LegendPlace::Below && edits.legend != LegendPlace::None,
               Text::tr("the figure has no legend"));
        for (const QString& text : edits.legendTexts) {
            const std::optional<QString> named = entryNamedBy(text, m_report.legend);
            refuse(!named, Text::tr("the legend has no entry for \"%1\"").arg(text));
            for (std::size_t index = 0; named && index < legend.size(); ++index) {
                if (m_report.legend[qsizetype(index)] == *named)
                    legend[index].label = text.sliced(named->size() + 1);
            }
        }
        if (!edits.legendTexts.isEmpty())
            std::erase_if(legend, [](const LegendEntry& entry) { return entry.label == noText; });
    }

private:
    void refuse(bool isAsked, const QString& remark)
    {
        if (isAsked)
            m_figure.remarks << remark;
    }

    Figure& m_figure;
    FigureReport& m_report;
};

} // namespace

Figure edited(Figure figure, FigureReport* report)
{
    if (!figure.style)
        return figure;
    FigureStyle& style = *figure.style;
    const FigureEdits edits = std::exchange(style.edits, {.legend = style.edits.legend});
    figure.title = style.titleOr(figure.title);
    if (style.hidesTitle)
        figure.note.clear();
    if (style.mark && !style.mark->isEmpty())
        figure.title = (std::exchange(*style.mark, {}) + ' ' + figure.title).trimmed();
    style.title.clear();
    style.hidesTitle = false;

    std::vector<QString*> rightLabels;
    std::vector<QString*> barLabels;
    for (Panel& panel : figure.panels) {
        if (panel.right)
            rightLabels.push_back(&panel.right->label);
    }
    barLabels.reserve(figure.colorBars.size());
    for (ColorBar& bar : figure.colorBars)
        barLabels.push_back(&bar.label);

    FigureReport unasked;
    Editor editor(figure, report ? *report : unasked);
    editor.editAxis(Qt::Horizontal, edits.xLabel, edits.xLimits);
    editor.editAxis(Qt::Vertical, edits.yLabel, edits.yLimits);
    editor.rename("right-label", rightLabels, edits.rightLabel);
    editor.rename("bar-label", barLabels, edits.barLabel);
    editor.editLegend(edits);
    return figure;
}

} // namespace tensorscope
