#include "views/common/FlatStyle.h"

#include "views/common/Elision.h"
#include "views/common/Theme.h"

#include <QApplication>
#include <QPainter>
#include <QStyleOption>
#include <QTabBar>

namespace tensorscope {
namespace {

constexpr double cornerRadius = 5;

const Theme& styleTheme()
{
    return QApplication::palette().color(QPalette::Base).lightness() < 128 ? Theme::dark() : Theme::light();
}

bool hasState(const QStyleOption& option, QStyle::State state)
{
    return (option.state & state) == state;
}

bool isHovered(const QStyleOption& option)
{
    return hasState(option, QStyle::State_MouseOver | QStyle::State_Enabled);
}

bool hasKeyboardFocus(const QStyleOption& option)
{
    return hasState(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

void drawBox(QPainter& painter, const QRectF& rect, const QColor& fill, const QColor& outline,
             double radius = cornerRadius)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

void drawStroke(QPainter& painter, const QPointF& centre, const QPolygonF& points, const QColor& color)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(points.translated(centre));
    painter.restore();
}

void drawChevron(QPainter& painter, const QRectF& rect, Qt::ArrowType direction)
{
    QTransform turn;
    turn.rotate(direction == Qt::UpArrow ? 180 : direction == Qt::RightArrow ? -90 : 0);
    const QPolygonF down{QPointF(-3.5, -1.75), QPointF(0, 1.75), QPointF(3.5, -1.75)};
    drawStroke(painter, rect.center(), turn.map(down), styleTheme().mutedText);
}

void drawButtonPanel(QPainter& painter, const QStyleOption& option)
{
    const Theme& theme = styleTheme();
    const bool isOn = hasState(option, QStyle::State_On);
    QColor fill = isOn ? blend(theme.canvas, theme.accent, 0.18) : theme.canvas;
    if (hasState(option, QStyle::State_Sunken))
        fill = blend(fill, theme.text, 0.12);
    else if (isHovered(option))
        fill = blend(fill, theme.text, 0.06);
    drawBox(painter, option.rect, fill, isOn || hasKeyboardFocus(option) ? theme.accent : theme.border);
}

void drawCheckBox(QPainter& painter, const QStyleOption& option)
{
    const Theme& theme = styleTheme();
    const QColor active = hasState(option, QStyle::State_Enabled) ? theme.accent : theme.border;
    if (hasState(option, QStyle::State_On)) {
        drawBox(painter, option.rect, active, active, 3);
        drawStroke(painter, QRectF(option.rect).center(),
                   {QPointF(-3.2, 0.2), QPointF(-1, 2.5), QPointF(3.2, -2.5)}, theme.canvas);
    } else {
        drawBox(painter, option.rect, theme.canvas, blend(theme.border, theme.mutedText, 0.5), 3);
    }
}

void drawTab(QPainter& painter, const QStyleOption& option)
{
    const QRect underline(option.rect.left() + 8, option.rect.bottom() - 1, option.rect.width() - 16, 2);
    if (hasState(option, QStyle::State_Selected))
        painter.fillRect(underline, styleTheme().accent);
    else if (isHovered(option))
        painter.fillRect(underline, styleTheme().border);
}

void drawSlider(QPainter& painter, const QStyleOptionSlider& option, const QRectF& handle)
{
    const Theme& theme = styleTheme();
    const QColor active = hasState(option, QStyle::State_Enabled) ? theme.accent : theme.border;
    const QPointF knob = handle.center();
    const QRectF groove(option.rect.left() + 2, knob.y() - 2, option.rect.width() - 4, 4);
    drawBox(painter, groove, theme.border, theme.border, 2);
    drawBox(painter, QRectF(groove.topLeft(), QPointF(knob.x(), groove.bottom())), active, active, 2);
    drawBox(painter, QRectF(knob - QPointF(7, 7), QSizeF(14, 14)),
            hasKeyboardFocus(option) ? active : theme.canvas, active, 7);
}

QRect scrollBarPart(const QStyleOptionSlider& bar, QStyle::SubControl part)
{
    const bool isHorizontal = bar.orientation == Qt::Horizontal;
    const int length = isHorizontal ? bar.rect.width() : bar.rect.height();
    const double span = double(bar.maximum) - bar.minimum + bar.pageStep;
    const int handle =
        std::min(length, std::max(28, span > 0 ? int(length * (bar.pageStep / span)) : length));
    const int start = QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition,
                                                      length - handle, bar.upsideDown);
    const auto stretch = [&](int from, int to) {
        return isHorizontal ? QRect(from, 0, to - from, bar.rect.height())
                            : QRect(0, from, bar.rect.width(), to - from);
    };
    switch (part) {
    case QStyle::SC_ScrollBarGroove:
        return stretch(0, length);
    case QStyle::SC_ScrollBarSlider:
        return stretch(start, start + handle);
    case QStyle::SC_ScrollBarSubPage:
        return stretch(0, start);
    case QStyle::SC_ScrollBarAddPage:
        return stretch(start + handle, length);
    default:
        return {};
    }
}

} // namespace

FlatStyle::FlatStyle()
    : QProxyStyle("Fusion")
{
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    const Theme& theme = styleTheme();
    switch (element) {
    case PE_PanelButtonCommand:
        return drawButtonPanel(*painter, *option);
    case PE_PanelButtonTool:
        if (!hasState(*option, State_AutoRaise) || hasState(*option, State_On) || hasKeyboardFocus(*option))
            return drawButtonPanel(*painter, *option);
        return drawBox(*painter, option->rect, withAlpha(theme.text, 0.08), Qt::transparent);
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            (frame && frame->lineWidth > 0) || (widget && widget->inherits("QExpandingLineEdit")))
            drawBox(*painter, option->rect, theme.canvas,
                    hasState(*option, State_HasFocus) ? theme.accent : theme.border);
        return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        return drawCheckBox(*painter, *option);
    case PE_IndicatorBranch:
        if (hasState(*option, State_Children))
            drawChevron(*painter, option->rect,
                        hasState(*option, State_Open) ? Qt::DownArrow : Qt::RightArrow);
        return;
    case PE_IndicatorHeaderArrow:
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option)) {
            const bool isAscending = header->sortIndicator == QStyleOptionHeader::SortDown;
            drawChevron(*painter, option->rect, isAscending ? Qt::UpArrow : Qt::DownArrow);
        }
        return;
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
    case PE_FrameStatusBarItem:
    case PE_PanelScrollAreaCorner:
        return;
    case PE_Frame:
    case PE_FrameMenu:
        return drawBox(*painter, option->rect, Qt::transparent, theme.border, 0);
    case PE_FrameFocusRect:
        if (hasState(*option, State_KeyboardFocusChange))
            drawBox(*painter, option->rect, Qt::transparent, withAlpha(theme.accent, 0.7), 3);
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const Theme& theme = styleTheme();
    const QRect rect = option->rect;
    switch (element) {
    case CE_TabBarTabShape:
        return drawTab(*painter, *option);
    case CE_ComboBoxLabel:
        if (const auto* box = qstyleoption_cast<const QStyleOptionComboBox*>(option)) {
            QStyleOptionComboBox elided = *box;
            const int room = subControlRect(CC_ComboBox, box, SC_ComboBoxEditField, widget).width() - 2;
            const auto* names = widget ? widget->property(namesProperty).value<const NameSet*>() : nullptr;
            elided.currentText = names ? elidedAmong(*names, box->currentText, widget->font(), room)
                                       : box->fontMetrics.elidedText(box->currentText, Qt::ElideMiddle, room);
            QProxyStyle::drawControl(element, &elided, painter, widget);
        }
        return;
    case CE_Splitter:
        return painter->fillRect(rect, theme.border);
    case CE_HeaderSection:
        painter->fillRect(rect.right(), rect.top() + 6, 1, rect.height() - 12, theme.grid);
        [[fallthrough]];
    case CE_HeaderEmptyArea:
    case CE_MenuBarEmptyArea:
        painter->fillRect(rect.adjusted(0, 0, element == CE_HeaderSection ? -1 : 0, 0),
                          element == CE_MenuBarEmptyArea ? theme.panel : theme.canvas);
        return painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.border);
    case CE_MenuBarItem:
        QProxyStyle::drawControl(element, option, painter, widget);
        return painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, theme.border);
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const
{
    const Theme& theme = styleTheme();
    const auto rectOf = [&](SubControl part) {
        return proxy()->subControlRect(control, option, part, widget);
    };
    const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control == CC_ComboBox || control == CC_SpinBox) {
        const bool isActive =
            control == CC_SpinBox ? hasState(*option, State_HasFocus) : hasKeyboardFocus(*option);
        drawBox(*painter, option->rect, theme.canvas, isActive ? theme.accent : theme.border);
        const auto* spinBox = qstyleoption_cast<const QStyleOptionSpinBox*>(option);
        if (!spinBox) {
            drawChevron(*painter, rectOf(SC_ComboBoxArrow), Qt::DownArrow);
        } else if (spinBox->buttonSymbols != QAbstractSpinBox::NoButtons) {
            drawChevron(*painter, rectOf(SC_SpinBoxUp), Qt::UpArrow);
            drawChevron(*painter, rectOf(SC_SpinBoxDown), Qt::DownArrow);
        }
    } else if (control == CC_Slider && slider && slider->orientation == Qt::Horizontal) {
        drawSlider(*painter, *slider, rectOf(SC_SliderHandle));
    } else if (control == CC_ScrollBar) {
        painter->fillRect(option->rect, option->palette.base());
        const QColor handle = withAlpha(theme.mutedText, isHovered(*option) ? 0.7 : 0.35);
        drawBox(*painter, rectOf(SC_ScrollBarSlider).adjusted(2, 2, -2, -2), handle, Qt::transparent, 3);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const
{
    const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
    if (control == CC_ScrollBar && bar)
        return scrollBarPart(*bar, part);
    const QRect rect = QProxyStyle::subControlRect(control, option, part, widget);
    return control == CC_ComboBox && part == SC_ComboBoxEditField ? rect.adjusted(3, 0, 0, 0) : rect;
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    switch (type) {
    case CT_PushButton:
    case CT_ComboBox:
        return {size.width() + 8, std::max(size.height(), 26)};
    case CT_LineEdit:
    case CT_SpinBox:
    case CT_HeaderSection:
    case CT_ToolButton:
        return size.expandedTo({26, 26});
    case CT_ItemViewItem:
        return {size.width() + 6, std::max(size.height(), 24)};
    case CT_TabBarTab:
        return {size.width() + 6, std::max(size.height(), 34)};
    default:
        return size;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent:
        return 11;
    case PM_SplitterWidth:
        return 1;
    case PM_TreeViewIndentation:
        return 16;
    case PM_HeaderMargin:
        return 4;
    case PM_TabBarTabShiftVertical:
    case PM_TabBarBaseOverlap:
        return 0;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const
{
    switch (hint) {
    case SH_UnderlineShortcut:
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
        return 0;
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    case SH_Table_GridLineColor:
        return int(styleTheme().grid.rgb());
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

void FlatStyle::polish(QWidget* widget)
{
    QProxyStyle::polish(widget);
    if (qobject_cast<QTabBar*>(widget))
        widget->setAttribute(Qt::WA_Hover);
    if (widget->focusPolicy() == Qt::WheelFocus)
        widget->setFocusPolicy(Qt::StrongFocus);
}

} // namespace tensorscope
