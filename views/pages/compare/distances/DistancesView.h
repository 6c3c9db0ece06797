#pragma once

#include "views/common/Banner.h"
#include "views/pages/compare/CellTable.h"
#include "views/pages/compare/SidePicker.h"
#include "views/pages/compare/distances/SideHeatmaps.h"
#include "views/pages/compare/distances/SideSlices.h"

namespace tensorscope {

/// Three or more sides: the distances between them, above one tensor or one slice of each. A click on a
/// distance compares those two.
class DistancesView : public QWidget {
    Q_OBJECT

public:
    explicit DistancesView(ViewContext& context);

    void follow(const std::vector<Side>& sides, const std::vector<SideChoice>& choices);
    /// Stops unfinished work; the next follow() takes it up again.
    void pause();
    /// The next follow() measures afresh.
    void forget();
    void fit();

    /// The distances of those sides, if that is what it has finished.
    std::shared_ptr<const Distances> finished(const std::vector<Side>& sides) const;
    SideHeatmaps& heatmaps() const { return *m_heatmaps; }
    /// Where a distance lies in the widget called "Distances".
    QRectF cellRect(std::size_t from, std::size_t to) const;

private:
    struct Measured {
        std::shared_ptr<const Distances> distances;
        bool areNerfs = false;
        /// The labels of its tensors.
        QStringList labels;
    };

    QWidget* makeMatrixPart();
    QWidget* makePicturesPart();
    void showPickers(const std::vector<SideChoice>& choices);
    void removeSide(std::size_t index);
    void showMatrix();
    void showPictures();
    std::optional<CellPlace> placeAt(QPointF position) const;
    void compareTwo(CellPlace place);

    ViewContext& m_context;
    Banner* m_banner = new Banner;
    QVBoxLayout* m_pickerRows = vbox({}, {}, 6);
    std::vector<SidePicker*> m_pickers;
    PlotWidget* m_matrix = new PlotWidget;
    QComboBox* m_tensor = choiceBox();
    QLabel* m_note = elidedNote();
    SideHeatmaps* m_heatmaps = new SideHeatmaps(m_context);
    SideSlices* m_slices = new SideSlices(m_context);
    QStackedWidget* m_pictures = stackOf({m_heatmaps, m_slices});
    QWidget* m_lower = nullptr;
    Feed<std::tuple<std::vector<Side>, CompareRules, std::vector<SideIdentity>>> m_feed{m_context.activity,
                                                                                        tr("Comparing")};
    std::vector<Side> m_sides;
    Measured m_measured;
    CellTable m_table;
};

} // namespace tensorscope
