#pragma once

#include "views/common/OptionsPanel.h"
#include "views/common/Tables.h"
#include "views/projection/PointPicture.h"

namespace tensorscope {

/// The projection's rows of the side panel, with the list of what was found.
class ProjectionOptions : public QObject {
    Q_OBJECT

public:
    ProjectionOptions(Session& session, OptionsPanel& panel);

    const QWidgetList& rows() const { return m_rows; }
    /// Those for the tensor on show.
    ProjectionSpec spec() const;
    void edit(const std::function<void(ProjectionSpec&)>& change);

    void showTensor(const QString& name, bool hasSteps);
    /// Null while there is none.
    void showPicture(const PointPicturePointer& picture);

private:
    void addMethodRows();
    void addLabelRows();
    Binding<QString> bindText(const QString& name);
    void showRows();

    Session& m_session;
    OptionsPanel& m_panel;
    QString m_tensor;
    bool m_hasSteps = false;
    PointPicturePointer m_picture;

    QWidgetList m_rows;
    QWidgetList m_umapRows;
    QWidget* m_align = nullptr;
    QWidget* m_labelTensor = nullptr;
    QComboBox* m_labelBy = choiceBox();
    QComboBox* m_colorBy = choiceBox();
    QWidget* m_search = nullptr;
    TextTable* m_list = new TextTable(tr("Rows found"), {tr("Label"), tr("Cosine")});
};

} // namespace tensorscope
