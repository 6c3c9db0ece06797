#include "app/window/Welcome.h"

#include "app/window/Documents.h"
#include "app/window/LastSession.h"

#include <QDir>

namespace tensorscope {

Welcome::Welcome(Documents& documents, const Preferences& preferences, QWidget* notices)
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);

    auto* icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/tensorscope.svg").pixmap(QSize(88, 88), devicePixelRatioF()));
    QLabel* hint = mutedLabel(tr(
        "Drop a log folder, a checkpoint or a dumped tensor here,\nor paste a printed tensor with Ctrl+V."));
    hint->setAlignment(Qt::AlignCenter);

    QHBoxLayout* buttons = hbox({}, {}, 8);
    const auto addButton = [&](const QString& text, const QString& tip, void (Documents::*action)()) {
        QPushButton* button = pushButton(text, tip, std::bind_front(action, &documents));
        button->setMinimumHeight(32);
        buttons->addWidget(button);
    };
    addButton(tr("Open Folder…"), tr("A log folder or a project (Ctrl+Shift+O)"), &Documents::chooseFolder);
    addButton(tr("Open File…"), tr("A checkpoint, a dump or a workspace (Ctrl+O)"), &Documents::chooseFiles);
    addButton(tr("Open the Demo"), tr("Two training runs of a small NeRF"), &Documents::openDemo);

    m_recent->setAccessibleName(tr("Recent"));
    m_recent->setFrameShape(QFrame::NoFrame);
    m_recent->setTextElideMode(Qt::ElideLeft);
    m_recent->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_recent->viewport()->setCursor(Qt::PointingHandCursor);
    const auto openItem = [&documents](const QListWidgetItem* item) {
        documents.open({item->data(Qt::UserRole).toString()});
    };
    connect(m_recent, &QListWidget::itemClicked, this, openItem);
    connect(m_recent, &QListWidget::itemActivated, this, openItem);
    connect(
        &documents, &Documents::changed, this, [this, &preferences] { listRecent(preferences); },
        Qt::QueuedConnection);
    listRecent(preferences);

    QWidget* card = widgetWith(vbox({{icon, 0, Qt::AlignHCenter},
                                     {headingLabel("Tensorscope", 26), 0, Qt::AlignHCenter},
                                     {hint, 0, Qt::AlignHCenter},
                                     Gap{14},
                                     buttons,
                                     Gap{14},
                                     m_recentHeading,
                                     m_recent},
                                    {9, 9, 9, 9}, 8));
    card->setFixedWidth(460);
    setLayout(vbox({notices, Gap{.stretch = 4}, {card, 0, Qt::AlignHCenter}, Gap{.stretch = 5}}));
}

void Welcome::listRecent(const Preferences& preferences)
{
    constexpr int mostShown = 7;
    m_recent->clear();
    if (!preferences.lastSession.isEmpty()) {
        auto* item = new QListWidgetItem(tr("Where you left off: %1").arg(preferences.lastSession), m_recent);
        item->setData(Qt::UserRole, LastSession::path());
        item->setForeground(Theme::of(this).accent);
    }
    for (const QString& path : preferences.recent.mid(0, mostShown)) {
        const QString home = QDir::homePath() + '/';
        auto* item =
            new QListWidgetItem(path.startsWith(home) ? "~/" + path.sliced(home.size()) : path, m_recent);
        item->setData(Qt::UserRole, path);
        item->setToolTip(plainTip(path));
    }
    m_recent->setFixedHeight(m_recent->count() * std::max(0, m_recent->sizeHintForRow(0)) + 4);
    m_recent->setHidden(m_recent->count() == 0);
    m_recentHeading->setHidden(m_recent->count() == 0);
}

} // namespace tensorscope
