#pragma once

#include "model/spec/UnknownKeys.h"
#include "views/common/OptionsPanel.h"
#include "views/common/ViewContext.h"
#include "views/export/FigureRecipe.h"

#include <QWidget>

namespace tensorscope {

/// One tab of the window. It owns no state: it draws the store as the workspace says, and edits the
/// workspace. A page is made when it is first shown. While it is hidden it does no work. It may be destroyed
/// when a source is closed.
class Page : public QWidget {
    Q_OBJECT

public:
    explicit Page(ViewContext& context);

    /// The page fills it, and the window shows it at the side.
    OptionsPanel* options() const { return m_options; }

    /// The figures that it shows, the one that the user last touched first, as they would be in
    /// `workspace`: an export of many steps asks for other cursors than the window's.
    virtual std::vector<FigureRecipe> figures(const Workspace& workspace) const = 0;
    /// The key F: undoes zooming.
    virtual void fit() { }
    /// Ctrl+C. Returns false to have the first figure's picture copied.
    virtual bool copySelection() { return false; }
    /// A file was dropped on the page. Returns false to have it opened as a source.
    virtual bool takeDroppedFile(const QString&) { return false; }
    /// The part or tag on show, whose steps the step bar counts. None means the selected model.
    virtual std::optional<TensorAddress> shownAddress() const { return std::nullopt; }
    /// Those of its steps that Space and the arrow keys go through. None means those of the checkpoints.
    virtual std::vector<Step> steps() const { return {}; }
    /// F5: forgets what refresh() remembers of its last request, so that it does the work again.
    virtual void forget() { }

    /// Calls refresh() once control returns to the event loop, however often this is called before then.
    void scheduleRefresh();
    bool hasRefreshPending() const { return m_isRefreshPending; }

signals:
    void stepsChanged();

protected:
    /// Brings the page in line with the store, the workspace and the theme. It is called for any change
    /// to them, so it should start a job only if something that the job reads has changed.
    virtual void refresh() = 0;
    /// The page has been hidden: stop any long jobs.
    virtual void pause() { }

    ViewContext& context() const { return m_context; }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    ViewContext& m_context;
    OptionsPanel* m_options = new OptionsPanel(m_context.session);
    bool m_isRefreshPending = false;
};

/// All that the window, `--view`, a workspace and `tensorscope export` know of a page.
struct PageKind {
    /// Also the key of its spec.
    QString name;
    QString title;
    QString summary;
    std::function<Page*(ViewContext&)> make;
    /// Every figure that a workspace has on the page, without a widget.
    std::function<std::vector<FigureRecipe>(const Snapshot&, const Workspace&)> figures;
    /// Throws if the workspace holds settings that the page cannot read.
    std::function<void(const Workspace&)> checkSpecs;
    std::function<SettingNames()> settingNames;
    /// Whether to export it, though the user never set it up. It may read files.
    std::function<bool(const Snapshot&, const Workspace&)> suits = [](auto&&...) { return true; };
};

/// For a page with that widget and those specs, the first of which names it.
template <class Widget, class Spec, class... OtherSpecs>
PageKind pageKindOf(QString title, QString summary, decltype(PageKind::figures) figures)
{
    return {Spec::key,
            std::move(title),
            std::move(summary),
            [](ViewContext& context) { return new Widget(context); },
            std::move(figures),
            [](const Workspace& workspace) { (workspace.spec<Spec>(), ..., workspace.spec<OtherSpecs>()); },
            settingNamesOf<Spec, OtherSpecs...>};
}

} // namespace tensorscope
