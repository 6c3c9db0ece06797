#pragma once

#include "model/core/LatestJob.h"
#include "views/export/FigureOptions.h"

#include <QWidget>

namespace tensorscope {

/// Shows a figure as it will be written. The last picture stays while the next one is prepared.
class FigurePreview : public QWidget {
public:
    explicit FigurePreview(Activity& activity);

    /// `caption` is for under the picture; empty gives its size.
    void showFigure(const FigureRecipe& recipe, const FigureOptions& options, const QString& caption);
    /// The beginning of a table's file.
    void showText(const DataFile& file);

    /// Called for each figure, with an empty report if it has no picture.
    std::function<void(const FigureReport&)> onDrawn;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void display(QImage picture, QString caption, const FigureReport& report = {});

    LatestJob m_job;
    QImage m_picture;
    QString m_caption;
    QString m_text;
};

} // namespace tensorscope
