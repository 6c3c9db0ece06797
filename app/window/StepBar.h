#pragma once

#include "app/window/StepTrack.h"
#include "views/common/ViewContext.h"
#include "views/common/Widgets.h"

#include <QTimer>
#include <QWidget>

namespace tensorscope {

class PageArea;

/// The one step cursor that every page follows. It is hidden while nothing open has two steps.
class StepBar : public QWidget {
    Q_OBJECT

public:
    StepBar(ViewContext& context, PageArea& pages);

    void refresh();
    /// The steps that playing and the arrow keys go through: the page's, else the selected run's checkpoints.
    std::vector<Step> stops() const;
    /// How the bar counts: as what the page shows does.
    std::optional<StepScale> scale() const;
    /// One stop forwards or back; false at the end.
    bool advance(int direction);
    void togglePlaying();

protected:
    void changeEvent(QEvent* event) override;

private:
    std::optional<TensorAddress> countedPart() const;
    void adoptBareCursor();
    void setPlaying(bool playing);
    void playNext();
    void moveTo(std::optional<Step> step);
    void fillMenu(QMenu& menu, QPoint position);

    ViewContext& m_context;
    PageArea& m_pages;
    QToolButton* m_play;
    StepTrack* m_track = new StepTrack;
    QLabel* m_unit = mutedLabel();
    QLineEdit* m_number = new QLineEdit;
    QToolButton* m_follow = new QToolButton;
    QTimer m_playTimer;
    /// Whose steps the track was last drawn in.
    TensorAddress m_counted;
    std::optional<std::pair<Step, Step>> m_range;
};

} // namespace tensorscope
