#pragma once

#include "model/heatmap/Arrangement.h"
#include "views/common/Layouts.h"

#include <QWidget>

class QComboBox;
class QSlider;
class QSpinBox;

namespace tensorscope {

/// For each axis of a tensor: its size, its role and, if that is a slider, the slider.
class AxisControls : public QWidget {
    Q_OBJECT

public:
    AxisControls() { setLayout(vbox()); }

    void display(const Shape& shape, const Arrangement& arrangement);
    const Arrangement& arrangement() const { return m_arrangement; }

signals:
    void arrangementAsked(const tensorscope::Arrangement& arrangement);

private:
    struct Row {
        QComboBox* role;
        QSlider* slider;
        QSpinBox* index;
    };

    void rebuild();

    Shape m_shape;
    Arrangement m_arrangement;
    QWidget* m_body = nullptr;
    std::vector<Row> m_rows;
};

} // namespace tensorscope
