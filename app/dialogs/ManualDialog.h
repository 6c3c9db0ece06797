#pragma once

#include "model/core/LatestJob.h"

#include <QDialog>
#include <QUrl>

class QPushButton;
class QTextBrowser;

namespace tensorscope {

/// The README and the pages that it leads to, as they are installed.
class ManualDialog : public QDialog {
    Q_OBJECT

public:
    ManualDialog(Activity& activity, const QString& folder, QWidget* parent);

private:
    void follow(const QUrl& link);
    void showLast();
    void scrollToHeading(const QString& anchor);

    QTextBrowser* m_text;
    QPushButton* m_back = nullptr;
    QList<QUrl> m_visited;
    LatestJob m_job;
};

} // namespace tensorscope
