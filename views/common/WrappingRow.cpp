#include "views/common/WrappingRow.h"

#include <QEvent>

namespace tensorscope {

WrappingRow::WrappingRow(QLayout* first, QLayout* second)
{
    m_box->setContentsMargins({});
    m_box->setSpacing(0);
    m_box->addLayout(first, 1);
    m_box->addLayout(second);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

bool WrappingRow::event(QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
        const int needed = m_box->itemAt(0)->minimumSize().width() + m_box->itemAt(1)->sizeHint().width();
        m_box->setDirection(needed > width() ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    }
    return QWidget::event(event);
}

} // namespace tensorscope
