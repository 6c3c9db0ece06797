#pragma once

#include "model/curves/chart/ChartPicture.h"

#include <QTableView>

namespace tensorscope {

class ReadoutModel;

/// Under a chart: a row for each curve, with its value at the cursor, its best and its last. It is the legend
/// too.
class ReadoutTable : public QTableView {
    Q_OBJECT

public:
    ReadoutTable();

    void setPicture(std::shared_ptr<const ChartPicture> picture, const QStringList& reversedTags);
    void setStep(std::optional<Step> step);
    /// It is as high as its rows, up to this many, and scrolls through the rest.
    void setMostRows(int count);
    /// Marks the curve's row, and brings it into view.
    void highlight(std::optional<std::size_t> curve);
    std::optional<std::size_t> curveAt(QPoint viewportPosition) const;

signals:
    void curveHovered(std::optional<std::size_t> curve);
    /// A value was clicked: the point that it comes from.
    void pointChosen(std::size_t curve, std::size_t position);

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();

    ReadoutModel* m_model;
    int m_mostRows = 3;
};

} // namespace tensorscope
