#pragma once

#include "model/heatmap/Extremum.h"
#include "model/heatmap/TensorStep.h"
#include "views/common/OptionsPanel.h"
#include "views/common/ViewContext.h"

class QAbstractButton;

namespace tensorscope {

class AxisControls;
class HistogramStrip;
class ColorScale;

/// Fills the Tensor page's side panel, and keeps its readings current.
class TensorOptions : public QObject {
    Q_OBJECT

public:
    TensorOptions(ViewContext& context, OptionsPanel& panel);

    /// Null while there is none. `arranged` is null if it could not be arranged.
    void showTensor(const TensorChoice::Loaded* loaded, const ArrangedTensor* arranged, bool hasSteps,
                    TensorView view = TensorView::Heatmap);
    void showColors(const ColorScale& colors);
    void showHistogram(ValueHistogram histogram);
    /// Of the whole tensor; none while they are being worked out.
    void showStatistics(const std::optional<Statistics>& statistics, DType dtype, const Heatmap* heatmap);

signals:
    void framingAsked(const std::function<void(tensorscope::Framing&)>& change);
    void extremumAsked(tensorscope::Extremum extremum);

private:
    void addViewChoice();
    void showViews(const TensorChoice::Loaded& loaded, TensorView view);
    void addAxesSection();
    void addTraceChoice();
    void addColorSection();
    void addStatisticsSection();
    Binding<int> rangeModeBinding();

    ViewContext& m_context;
    OptionsPanel& m_panel;
    Shape m_shape;
    Interval m_colorRange{0, 1};

    QComboBox* m_view = choiceBox();
    /// One for each of its items. The second is the table, which is a form of the heatmap.
    std::vector<TensorView> m_views;
    /// What the tensor is shown as until the user chooses.
    TensorView m_usualView = TensorView::Heatmap;
    QWidgetList m_axisRows;
    QWidgetList m_numberRows;
    QWidgetList m_tileRows;
    QComboBox* m_trace = nullptr;
    QLineEdit* m_slice = nullptr;
    AxisControls* m_axes = nullptr;
    HistogramStrip* m_histogram = nullptr;
    QWidgetList m_statistics;
    QLabel* m_dead = nullptr;
    QAbstractButton* m_toNonFinite = nullptr;
};

} // namespace tensorscope
