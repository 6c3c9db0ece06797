#pragma once

#include "views/common/Widgets.h"

#include <QListWidget>
#include <QWidget>

namespace tensorscope {

class Documents;
struct Preferences;

/// What the window shows while nothing is open.
class Welcome : public QWidget {
    Q_OBJECT

public:
    Welcome(Documents& documents, const Preferences& preferences, QWidget* notices);

private:
    void listRecent(const Preferences& preferences);

    QLabel* m_recentHeading = headingLabel(tr("Recent"));
    QListWidget* m_recent = new QListWidget;
};

} // namespace tensorscope
