#include "views/pages/curves/sweep/SweepControls.h"

#include "model/curves/sweep/SweepChart.h"
#include "views/common/GlyphButton.h"
#include "views/pages/curves/TagPicker.h"

#include <QCompleter>
#include <QStringListModel>

namespace tensorscope {
namespace {

constexpr qsizetype longestMenu = 24;

void addToggle(QMenu& menu, const QString& name, bool isOn, const std::function<void(const QString&)>& toggle)
{
    QAction* action = menu.addAction(plainMenuText(name), &menu, [=] { toggle(name); });
    action->setCheckable(true);
    action->setChecked(isOn);
}

/// The chosen names and the likely ones, to tick, and a search among the rest.
QMenu* namesMenu(QWidget& anchor, const QStringList& chosen, const QStringList& likely, QStringList all,
                 const QString& search, const std::function<void(const QString&)>& toggle)
{
    QMenu* menu = popupMenu(&anchor);
    QStringList listed = chosen + likely.mid(0, longestMenu);
    listed.removeDuplicates();
    std::ranges::sort(listed, NaturalOrder());
    for (const QString& name : std::as_const(listed))
        addToggle(*menu, name, chosen.contains(name), toggle);
    all.removeIf([&](const QString& name) { return listed.contains(name); });
    menu->addSeparator();
    if (!all.isEmpty())
        menu->addAction(search + "…", &anchor, [=, &anchor] { pickTag(anchor, all, toggle, search); });
    return menu;
}

void popUpBelow(QMenu& menu, const QWidget& anchor)
{
    menu.popup(anchor.mapToGlobal(anchor.rect().bottomLeft()));
}

} // namespace

SweepControls::SweepControls(PageState& state, OptionsPanel& panel)
    : QObject(&panel)
    , m_state(state)
    , m_panel(panel)
{
    Session& session = state.view.session;
    m_tabRows << panel.addSection(tr("Results"));
    m_tagButton = panel.addButton(
        tr("Choose tags"), [this] { showTagMenu(); }, tr("The tags whose best and last values are shown"));
    m_hparamButton = panel.addButton(
        tr("Choose hyperparameters"), [this] { showHparamMenu(); },
        tr("The table's columns, and the parallel axes"));
    panel.addRow(tr("Against"), m_against, tr("The hyperparameter on the x axis"));
    connect(m_against, &QComboBox::textActivated, this,
            bindSpec(session, &CurveSpec::sweep, &SweepOptions::against).set);
    m_tabRows << m_tagButton
              << panel.addChoice(tr("Values"), {tr("Best and last"), tr("Best"), tr("Last")},
                                 bindSpec(session, &CurveSpec::sweep, &SweepOptions::values),
                                 tr("A chart draws the best, unless this says the last"));
    m_tableRows << panel.addText(tr("Decimals"), tr("auto"), bindField<CurveSpec>(session, "decimals"),
                                 tr("Also in Markdown and LaTeX; CSV is always exact"))
                << panel.addCheck(tr("Only columns that differ"),
                                  bindSpec(session, &CurveSpec::showsOnlyDiffering));
}

void SweepControls::addRunOptions()
{
    Session& session = m_state.view.session;
    const auto setWhere = [this](CurveSpec& spec, const QString& text) {
        requireCondition(*m_state.all, text);
        spec.where = text.trimmed();
    };
    m_where = m_panel.addText(
        tr("Where"), tr("lr < 0.01"),
        bindWith<CurveSpec>(
            session, [](const CurveSpec& spec) { return spec.where; }, setWhere),
        tr("Keep the runs whose hyperparameters pass, as in: lr < 0.01 and optimizer == \"adam\""));

    const auto setGroups = [this](CurveSpec& spec, const QString& text) {
        spec.options.groups.clear();
        for (const QString& key : text.split(';')) {
            if (!key.trimmed().isEmpty())
                spec.options.groups << key.trimmed();
        }
        requireGroupKeys(*m_state.all, spec.options.groups);
    };
    m_groups = m_panel.addText(
        tr("Group by"), tr("lr  or  (.*)_seed"),
        bindWith<CurveSpec>(
            session, [](const CurveSpec& spec) { return spec.options.groups.join("; "); }, setGroups),
        tr("Average runs by a hyperparameter, a glob such as adam*, or what the brackets "
           "of a regular expression capture. Put ; between several"));
    auto* completer = new QCompleter(new QStringListModel(this), this);
    completer->setFilterMode(Qt::MatchContains);
    m_groups->setCompleter(completer);
    m_groupButton = new GlyphButton(GlyphButton::Glyph::Menu, tr("Choose what to group by"));
    m_groupButton->setCursor(Qt::ArrowCursor);
    m_groups->setLayout(hbox({Gap{.stretch = 1}, m_groupButton}, {0, 0, 1, 0}));
    connect(m_groupButton, &QAbstractButton::clicked, this, &SweepControls::showGroupMenu);
}

void SweepControls::showGroupMenu()
{
    const auto toggle = [this](const QString& key) {
        m_state.edit([&](CurveSpec& spec) { toggleItem(spec.options.groups, key); });
    };
    QMenu* menu = namesMenu(*m_groups, m_state.spec.options.groups, m_hparams->swept, m_hparams->differing,
                            tr("Another hyperparameter"), toggle);
    const auto addKeys = [&](const QString& text, const QStringList& keys) {
        menu->addAction(text, this,
                        [this, keys] { m_state.edit([&](CurveSpec& spec) { spec.options.groups = keys; }); });
    };
    QStringList others = m_hparams->swept;
    if (others.removeIf(isSeed) > 0)
        addKeys(tr("All but the seed"), others.isEmpty() ? QStringList("*") : others);
    if (!m_state.spec.options.groups.isEmpty())
        addKeys(tr("No groups"), {});
    popUpBelow(*menu, *m_groups);
}

void SweepControls::showTagMenu()
{
    const QStringList all = m_state.index->scalarTags();
    const QStringList shown = tableTagsOf(m_state.spec, all);
    const auto toggle = [this, shown](const QString& tag) {
        m_state.edit([&](CurveSpec& spec) {
            spec.tableTags = shown;
            if (shown != QStringList(tag))
                toggleItem(spec.tableTags, tag);
        });
    };
    popUpBelow(*namesMenu(*m_tagButton, shown, all.size() <= longestMenu ? all : QStringList(), all,
                          tr("Add a tag"), toggle),
               *m_tagButton);
}

void SweepControls::showHparamMenu()
{
    const QStringList& chosen = m_state.spec.sweep.hparams;
    const QStringList shown = chosen.isEmpty() ? m_hparams->swept : chosen;
    const auto set = [this](const QStringList& names) {
        m_state.edit([&](CurveSpec& spec) { spec.sweep.hparams = names; });
    };
    const auto toggle = [set, shown](const QString& name) {
        QStringList names = shown;
        toggleItem(names, name);
        set(names);
    };
    QMenu* menu = namesMenu(*m_hparamButton, shown, m_hparams->swept, m_hparams->all,
                            tr("Add a hyperparameter"), toggle);
    if (chosen.isEmpty())
        menu->addAction(tr("Only these"), this, [set, shown] { set(shown); })->setEnabled(!shown.isEmpty());
    else
        menu->addAction(tr("Choose automatically"), this, [set] { set({}); });
    popUpBelow(*menu, *m_hparamButton);
}

void SweepControls::refresh()
{
    const CurveSpec& spec = m_state.spec;
    if (std::exchange(m_hparams, m_state.hparams) != m_state.hparams) {
        static_cast<QStringListModel*>(m_groups->completer()->model())->setStringList(m_hparams->all);
        setChoices(*m_against, m_hparams->differing);
        m_groupButton->setVisible(!m_hparams->differing.isEmpty());
        m_groups->setTextMargins(3, 0, m_hparams->differing.isEmpty() ? 0 : 18, 0);
    }
    const QString against =
        m_hparams->all.contains(spec.sweep.against) ? spec.sweep.against : likeliestAgainst(m_hparams->swept);
    m_against->setPlaceholderText(against);
    m_against->setCurrentIndex(int(m_hparams->differing.indexOf(against)));

    const bool isOnTab = spec.tab == CurveSpec::Tab::Runs;
    const bool isScatter = spec.sweep.view == SweepOptions::View::Scatter;
    m_panel.setRowsVisible(m_tabRows, isOnTab);
    m_panel.setRowsVisible(m_tableRows, isOnTab && spec.sweep.view == SweepOptions::View::Table);
    m_panel.setRowVisible(m_hparamButton, isOnTab && !isScatter && !m_hparams->all.isEmpty());
    m_panel.setRowVisible(m_against, isOnTab && isScatter);
    m_panel.setRowVisible(m_where, !spec.where.isEmpty() || (isOnTab && !m_hparams->all.isEmpty()));
}

} // namespace tensorscope
