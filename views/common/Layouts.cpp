#include "views/common/Layouts.h"

namespace tensorscope {
namespace {

template <class Box>
Box* boxOf(std::initializer_list<BoxItem> items, QMargins margins, int spacing)
{
    auto* box = new Box;
    box->setContentsMargins(margins);
    box->setSpacing(spacing);
    for (const BoxItem& item : items)
        item.addTo(*box);
    return box;
}

} // namespace

BoxItem::BoxItem(QWidget* widget, int stretch, Qt::Alignment alignment)
    : addTo([=](QBoxLayout& box) { box.addWidget(widget, stretch, alignment); })
{
}

BoxItem::BoxItem(QLayout* layout, int stretch)
    : addTo([=](QBoxLayout& box) { box.addLayout(layout, stretch); })
{
}

BoxItem::BoxItem(Gap gap)
    : addTo(
        [=](QBoxLayout& box) { gap.pixels > 0 ? box.addSpacing(gap.pixels) : box.addStretch(gap.stretch); })
{
}

QHBoxLayout* hbox(std::initializer_list<BoxItem> items, QMargins margins, int spacing)
{
    return boxOf<QHBoxLayout>(items, margins, spacing);
}

QVBoxLayout* vbox(std::initializer_list<BoxItem> items, QMargins margins, int spacing)
{
    return boxOf<QVBoxLayout>(items, margins, spacing);
}

QWidget* widgetWith(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QStackedWidget* stackOf(const QWidgetList& pages)
{
    auto* stack = new QStackedWidget;
    for (QWidget* page : pages)
        stack->addWidget(page);
    return stack;
}

QSplitter* splitterOf(Qt::Orientation direction, const QWidgetList& parts, const QList<int>& sizes)
{
    auto* splitter = new QSplitter(direction);
    splitter->setChildrenCollapsible(false);
    for (QWidget* part : parts)
        splitter->addWidget(part);
    splitter->setSizes(sizes);
    return splitter;
}

} // namespace tensorscope
