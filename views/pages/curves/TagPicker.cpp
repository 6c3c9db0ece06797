#include "views/pages/curves/TagPicker.h"

#include "model/core/Names.h"
#include "views/common/Widgets.h"

#include <QKeyEvent>
#include <QListView>
#include <QScreen>
#include <QStringListModel>

namespace tensorscope {
namespace {

class TagPopup : public QFrame {
public:
    TagPopup(QWidget& anchor, const QStringList& tags, std::function<void(const QString&)> chosen,
             const QString& prompt)
        : QFrame(&anchor, Qt::Popup)
        , m_list(new QListView)
        , m_chosen(std::move(chosen))
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setFrameShape(QFrame::StyledPanel);
        auto* model = new QStringListModel(this);
        m_list->setModel(model);
        m_list->setAccessibleName(Text::tr("Tags"));
        m_list->setUniformItemSizes(true);
        m_list->setEditTriggers(QListView::NoEditTriggers);
        m_list->setFocusPolicy(Qt::NoFocus);
        m_list->setFrameShape(QFrame::NoFrame);
        QLineEdit* filter = filterBox(prompt);
        setLayout(vbox({filter, m_list}, {6, 6, 6, 6}, -1));

        const auto narrow = [this, model, tags](const QString& text) {
            QStringList fitting = tags;
            fitting.removeIf([&](const QString& tag) { return !matchesFilter(tag, text); });
            model->setStringList(fitting);
            m_list->setCurrentIndex(model->index(0));
        };
        narrow({});
        connect(filter, &QLineEdit::textChanged, this, narrow);
        connect(m_list, &QListView::clicked, this, &TagPopup::choose);
        filter->setFocus();
    }

protected:
    /// The keys that the filter box leaves.
    void keyPressEvent(QKeyEvent* event) override
    {
        const QModelIndex current = m_list->currentIndex();
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            choose(current);
        } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
            const QModelIndex next =
                current.siblingAtRow(current.row() + (event->key() == Qt::Key_Up ? -1 : 1));
            m_list->setCurrentIndex(next.isValid() ? next : current);
        } else {
            QFrame::keyPressEvent(event);
        }
    }

private:
    void choose(const QModelIndex& index)
    {
        if (!index.isValid())
            return;
        close();
        m_chosen(index.data().toString());
    }

    QListView* m_list;
    std::function<void(const QString&)> m_chosen;
};

} // namespace

void pickTag(QWidget& anchor, const QStringList& tags, const std::function<void(const QString&)>& chosen,
             const QString& prompt)
{
    auto* popup = new TagPopup(anchor, tags, chosen, prompt);
    QRect place(anchor.mapToGlobal(QPoint(8, 30)), QSize(320, 280));
    const QRect screen = anchor.screen()->availableGeometry();
    place.translate(std::min(0, screen.right() - place.right()),
                    std::min(0, screen.bottom() - place.bottom()));
    popup->setGeometry(place);
    popup->show();
}

} // namespace tensorscope
