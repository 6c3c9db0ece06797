#pragma once

#include <QWidget>

class QLabel;
class QListWidget;

namespace tensorscope {

class Documents;
struct Preferences;

/// What the window shows while nothing is open.
class Welcome : public QWidget {
    Q_OBJECT

public:
    Welcome(Documents& documents, const Preferences& preferences, QWidget* notices);

private:
    void listRecent(const QStringList& paths);

    QLabel* m_recentHeading;
    QListWidget* m_recent;
};

} // namespace tensorscope
