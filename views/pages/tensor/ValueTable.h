#pragma once

#include "model/core/LatestJob.h"
#include "model/heatmap/ArrangedTensor.h"

#include <QTableView>

namespace tensorscope {

/// The cells of an arranged tensor as exact text, its tiles one under another. Only what is in view is read.
class ValueTable : public QTableView {
    Q_OBJECT

public:
    /// Qt's views keep some bytes for every row and column.
    static constexpr int mostSections = 2'000'000;

    explicit ValueTable(Activity& activity);

    /// It goes to the marked cell whenever that changes.
    void display(std::shared_ptr<const ArrangedTensor> tensor, const std::optional<Cell>& mark);
    /// Whether the tensor has more rows or columns than a table can.
    bool isCutShort() const;

    /// With tabs between the cells, as spreadsheets paste them. False if nothing is selected.
    bool copySelection();

signals:
    void failed(const tensorscope::Error& error);
    void copied(qint64 cells);

private:
    class Model;

    void setTensor(std::shared_ptr<const ArrangedTensor> tensor);
    void scrollToCell(const Cell& cell);

    Model* m_model;
    std::optional<Cell> m_mark;
    LatestJob m_copyJob;
};

} // namespace tensorscope
