#pragma once

#include "model/activations/ActivationSpec.h"
#include "model/activations/ModelAbilities.h"
#include "model/core/Feed.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

/// The line at the foot of a page where its models get their input. For one that cannot run, it offers the
/// architecture that fits, and when asked, says why and what to do.
class InputBar : public QWidget {
    Q_OBJECT

public:
    struct Model {
        QString source;
        Checkpoint checkpoint;
    };

    explicit InputBar(ViewContext& context);

    /// Finds out what the models can do, and says so with abilitiesChanged(). Unless it `isWanted`, the bar
    /// stays hidden.
    void follow(const std::vector<Model>& models, bool isWanted);
    void forget() { m_feed.forget(); }
    /// Takes a dropped array or picture, if the models have a use for it.
    bool take(const QString& path);

    const QStringList& sources() const { return m_sources; }
    /// Of several models, those of one that cannot run, if there is one.
    const ModelAbilities& abilities() const { return *m_abilities; }
    ModelInput input() const;
    /// The models can run, and have something to run on.
    bool isRunning() const { return abilities().canRun && input().isSet(); }

signals:
    void abilitiesChanged();

private:
    using Request = std::pair<std::vector<std::shared_ptr<const Lazy<Catalog>>>, Architecture>;

    QWidget* makeExplanation();
    void display();
    QString noteFor(const ModelInput& given) const;
    void askForFile();
    void takeText();

    ViewContext& m_context;
    QStringList m_sources;
    bool m_isWanted = false;
    bool m_isExplaining = false;
    std::shared_ptr<const ModelAbilities> m_abilities = std::make_shared<ModelAbilities>();
    Feed<Request> m_feed{m_context.activity, tr("Reading the model")};

    QLabel* m_note = elidedNote();
    QLineEdit* m_text = new QLineEdit;
    QPushButton* m_choose;
    QPushButton* m_confirm;
    QToolButton* m_remove;
    QToolButton* m_explain;
    QLabel* m_reason = plainLabel();
    QLineEdit* m_exportLine = new QLineEdit;
    QWidget* m_exportRow = nullptr;
    QWidget* m_explanation;
};

} // namespace tensorscope
