#pragma once

#include <QBoxLayout>
#include <QSplitter>
#include <QStackedWidget>

#include <functional>

// Layouts that are written as they look: `vbox({header, divider(), {body, 1}})`.
namespace tensorscope {

/// Empty room in a box: so many pixels, or a share of what is spare.
struct Gap {
    int pixels = 0;
    int stretch = 0;
};

/// A widget or an inner layout with its share of the spare room, or a gap.
struct BoxItem {
    BoxItem(QWidget* widget, int stretch = 0, Qt::Alignment alignment = {});
    BoxItem(QLayout* layout, int stretch = 0);
    BoxItem(Gap gap);

    std::function<void(QBoxLayout&)> addTo;
};

QHBoxLayout* hbox(std::initializer_list<BoxItem> items = {}, QMargins margins = {}, int spacing = 0);
QVBoxLayout* vbox(std::initializer_list<BoxItem> items = {}, QMargins margins = {}, int spacing = 0);
QWidget* widgetWith(QLayout* layout);

QStackedWidget* stackOf(const QWidgetList& pages);
/// None of its parts can be dragged shut.
QSplitter* splitterOf(Qt::Orientation direction, const QWidgetList& parts, const QList<int>& sizes);

} // namespace tensorscope
