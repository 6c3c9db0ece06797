#include "views/heatmap/AxisControls.h"

#include "model/core/Numbers.h"
#include "views/common/Widgets.h"

#include <QSlider>
#include <QSpinBox>

namespace tensorscope {

void AxisControls::display(const Shape& shape, const Arrangement& arrangement)
{
    // A workspace file may give too few roles or too many.
    m_arrangement = arrangement;
    m_arrangement.resize(shape.size());
    if (std::exchange(m_shape, shape) != shape || !m_body)
        rebuild();
    for (std::size_t axis = 0; axis < m_rows.size(); ++axis) {
        const auto& [role, slider, index] = m_rows[axis];
        const QSignalBlocker quietSlider(slider);
        const QSignalBlocker quietIndex(index);
        const bool slides = m_arrangement[axis].role == AxisRole::Slider && shape[axis] > 1;
        role->setCurrentIndex(role->findData(int(m_arrangement[axis].role)));
        slider->setVisible(slides);
        index->setVisible(slides);
        slider->setValue(int(m_arrangement[axis].index));
        index->setValue(int(m_arrangement[axis].index));
    }
}

void AxisControls::rebuild()
{
    delete m_body;
    m_rows.clear();
    m_body = new QWidget;
    layout()->addWidget(m_body);
    auto* grid = new QGridLayout(m_body);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(5);
    grid->setColumnStretch(1, 1);

    const QStringList roles{tr("Rows"), tr("Columns"), tr("Tiles"),   tr("Slider"),
                            tr("RGB"),  tr("Mean"),    tr("Maximum"), tr("Norm")};
    for (std::size_t axis = 0; axis < m_shape.size(); ++axis) {
        const Row row{new QComboBox, new QSlider(Qt::Horizontal), new QSpinBox};
        for (int role = 0; role < roles.size(); ++role) {
            if (AxisRole(role) != AxisRole::Rgb || m_shape[axis] == 3)
                row.role->addItem(roles[role], role);
        }
        const int last = int(std::clamp<std::int64_t>(m_shape[axis] - 1, 0, INT_MAX));
        row.slider->setRange(0, last);
        row.index->setRange(0, last);
        row.index->setKeyboardTracking(false);
        row.role->setAccessibleName(tr("Axis %1").arg(axis));
        row.slider->setAccessibleName(tr("Index on axis %1").arg(axis));
        row.index->setAccessibleName(row.slider->accessibleName());

        const int line = 2 * int(axis);
        QLabel* name = mutedLabel(tr("Axis %1  (%2)").arg(axis).arg(groupedText(m_shape[axis])));
        name->setMinimumWidth(86);
        grid->addWidget(name, line, 0);
        grid->addWidget(row.role, line, 1, 1, 2);
        grid->addWidget(row.slider, line + 1, 0, 1, 2);
        grid->addWidget(row.index, line + 1, 2);

        connect(row.role, &QComboBox::activated, this, [this, axis, box = row.role] {
            emit arrangementAsked(withRole(m_arrangement, axis, AxisRole(box->currentData().toInt())));
        });
        const auto slide = [this, axis](int index) {
            Arrangement moved = m_arrangement;
            moved[axis].index = index;
            emit arrangementAsked(moved);
        };
        connect(row.slider, &QSlider::valueChanged, this, slide);
        connect(row.index, &QSpinBox::valueChanged, this, slide);
        m_rows.push_back(row);
    }
}

} // namespace tensorscope
