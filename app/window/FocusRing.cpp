#include "app/window/FocusRing.h"

#include "views/common/Theme.h"

#include <QAbstractSlider>
#include <QAbstractSpinBox>
#include <QComboBox>
#include <QFocusEvent>
#include <QLineEdit>
#include <QTabBar>

namespace tensorscope {
namespace {

class Ring : public QWidget {
public:
    explicit Ring(QWidget* around)
        : QWidget(around)
    {
        setObjectName("focus ring");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        resize(around->size());
        show();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setPen(QPen(Theme::of(this).accent, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(QRectF(rect()).adjusted(1, 1, -1, -1));
    }
};

bool showsFocusItself(const QWidget* widget)
{
    return qobject_cast<const QAbstractButton*>(widget) || qobject_cast<const QLineEdit*>(widget)
        || qobject_cast<const QComboBox*>(widget) || qobject_cast<const QAbstractSlider*>(widget)
        || qobject_cast<const QAbstractSpinBox*>(widget) || qobject_cast<const QTabBar*>(widget);
}

} // namespace

FocusRing::FocusRing(QWidget* window)
    : QObject(window)
{
    QApplication::instance()->installEventFilter(this);
}

bool FocusRing::eventFilter(QObject* watched, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::FocusIn) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        auto* const widget = qobject_cast<QWidget*>(watched);
        if (widget && widget->window() == parent() && !showsFocusItself(widget) && !m_ring
            && (reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason))
            m_ring = new Ring(widget);
    } else if (m_ring && type == QEvent::Resize && watched == m_ring->parent()) {
        m_ring->resize(m_ring->parentWidget()->size());
    } else if (m_ring
               && (type == QEvent::MouseButtonPress
                   || (type == QEvent::FocusOut && watched == m_ring->parent()))) {
        m_ring->hide();
        std::exchange(m_ring, nullptr)->deleteLater();
    }
    return false;
}

} // namespace tensorscope
