#include "app/window/Welcome.h"

#include "app/window/Documents.h"
#include "views/common/Widgets.h"

#include <QDir>
#include <QListWidget>
#include <QPushButton>

namespace tensorscope {

Welcome::Welcome(Documents& documents, const Preferences& preferences, QWidget* notices)
    : m_recentHeading(headingLabel(tr("Recent")))
    , m_recent(new QListWidget)
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);

    auto* icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/tensorscope.svg").pixmap(QSize(88, 88), devicePixelRatioF()));
    QLabel* hint = mutedLabel(tr(
        "Drop a log folder, a checkpoint or a dumped tensor here,\nor paste a printed tensor with Ctrl+V."));
    hint->setAlignment(Qt::AlignCenter);

    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(8);
    const auto addButton = [&](const QString& text, const QString& tip, void (Documents::*action)()) {
        auto* button = new QPushButton(text);
        button->setToolTip(tip);
        button->setMinimumHeight(32);
        connect(button, &QPushButton::clicked, &documents, action);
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
        &documents, &Documents::changed, this, [this, &preferences] { listRecent(preferences.recent); },
        Qt::QueuedConnection);
    listRecent(preferences.recent);

    auto* card = new QWidget;
    card->setFixedWidth(460);
    auto* column = new QVBoxLayout(card);
    column->setSpacing(8);
    for (QWidget* widget : QWidgetList{icon, headingLabel("Tensorscope", 26), hint})
        column->addWidget(widget, 0, Qt::AlignHCenter);
    column->addSpacing(14);
    column->addLayout(buttons);
    column->addSpacing(14);
    column->addWidget(m_recentHeading);
    column->addWidget(m_recent);

    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(notices);
    layout->addStretch(4);
    layout->addWidget(card, 0, Qt::AlignHCenter);
    layout->addStretch(5);
}

void Welcome::listRecent(const QStringList& paths)
{
    constexpr int mostShown = 7;
    m_recent->clear();
    for (const QString& path : paths.mid(0, mostShown)) {
        const QString home = QDir::homePath() + '/';
        auto* item =
            new QListWidgetItem(path.startsWith(home) ? "~/" + path.sliced(home.size()) : path, m_recent);
        item->setData(Qt::UserRole, path);
        item->setToolTip(plainTip(path));
    }
    m_recent->setFixedHeight(m_recent->count() * std::max(0, m_recent->sizeHintForRow(0)) + 4);
    m_recent->setHidden(paths.isEmpty());
    m_recentHeading->setHidden(paths.isEmpty());
}

} // namespace tensorscope
