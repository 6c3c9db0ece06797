#include "views/pages/curves/CurvesPage.h"

#include "model/curves/SpecProblems.h"
#include "views/common/Widgets.h"

#include <QKeyEvent>

namespace tensorscope {

using Tab = CurveSpec::Tab;

CurvesPage::CurvesPage(ViewContext& context)
    : Page(context)
    , m_state(context)
{
    const QWidgetList parts{m_sweep, m_grid, m_empty};
    setLayout(
        vbox({makeBar(), divider(), m_problem, {splitterOf(Qt::Vertical, parts, {1000, 1200, 1200}), 1}}));
    std::ranges::for_each(parts, &QWidget::hide);
    connect(&m_state, &PageState::touchedChanged, this, &Page::stepsChanged);
    connect(&m_state, &PageState::sweepAnswered, this, &Page::scheduleRefresh);
}

CurvesPage::~CurvesPage()
{
    // They refer to the state, which would otherwise go before them.
    delete m_grid;
    delete m_sweep;
}

QLayout* CurvesPage::makeBar()
{
    const QStringList titles{tr("All"),  tr("Scalars"), tr("Histograms"), tr("Images"),
                             tr("Text"), tr("Other"),   tr("Runs")};
    m_tabs = tabBar(tr("Kinds of summary"), titles, [this](int tab) {
        m_state.edit([tab](CurveSpec& spec) {
            spec.tab = Tab(tab);
            spec.maximised.clear();
        });
    });

    const auto addFilter = [this](const QString& name, QString CurveSpec::*member) {
        QLineEdit* box = filterBox(name);
        box->setMinimumWidth(90);
        box->setMaximumWidth(190);
        box->setToolTip(plainTip(
            tr("Words that must all occur, globs such as train/*, or regular expressions such as loss|lr")));
        connect(box, &QLineEdit::textChanged, this, bindSpec(context().session, member).set);
        return box;
    };
    m_tagFilter = addFilter(tr("Filter tags"), &CurveSpec::tagFilter);
    m_runFilter = addFilter(tr("Filter runs"), &CurveSpec::runFilter);

    return hbox({m_tabs, Gap{}, {m_tagFilter, 1}, {m_runFilter, 1}}, {6, 2, 10, 2}, 6);
}

void CurvesPage::refresh()
{
    m_state.refresh();
    refreshHparams();
    refreshIndex();
    revealSelection();
    refreshBar();
    refreshSections();
    refreshEmptyState();
    m_controls->refresh();

    m_sweep->setVisible(m_state.spec.tab == Tab::Runs && m_state.spec.maximised.isEmpty());
    if (m_sweep->isVisible())
        m_sweep->refresh();
    // Thousands of curves would take the cores from what the user is waiting for.
    if (!m_sweep->isWorking())
        m_grid->refresh();
    if (const std::optional<TensorAddress> shown = shownAddress();
        std::exchange(m_shownAddress, shown) != shown)
        emit stepsChanged();
    if (!m_state.wanted.isEmpty() && m_grid->scrollTo(m_state.wanted))
        m_state.touch(std::exchange(m_state.wanted, {}));
}

void CurvesPage::refreshHparams()
{
    using Found = std::pair<Hparams, std::vector<Error>>;
    const bool isLoading = std::ranges::any_of(context().snapshot().sources, &Source::isLoading);
    const CurveSpec spec = isLoading ? CurveSpec() : m_state.spec.forSweep();
    const auto list = [runs = m_state.all, spec](const Task& task) {
        return Found(Hparams::of(*runs, task), specProblems(*runs, spec));
    };
    m_hparamFeed.want({m_state.all, spec.options.groups + spec.derived + QStringList(spec.where)}, list,
                      [this](const Result<Found>& found) {
                          if (!found)
                              return;
                          m_problem->showText(Banner::Tone::Warning, sentence(found->second));
                          if (found->first == *m_state.hparams)
                              return;
                          m_state.hparams = std::make_shared<Hparams>(found->first);
                          scheduleRefresh();
                      });
}

void CurvesPage::refreshIndex()
{
    const auto list = [runs = m_state.runs, derived = m_state.spec.derived,
                       old = m_state.index](const Task& task) {
        auto index = std::make_shared<const CardIndex>(CardIndex::of(*runs, derived, task));
        return *index == *old ? old : index;
    };
    m_indexFeed.want({m_state.runs, m_state.spec.derived}, list,
                     [this](const Result<std::shared_ptr<const CardIndex>>& index) {
                         m_state.index = index.value_or(m_state.index);
                         scheduleRefresh();
                         emit stepsChanged();
                     });
}

void CurvesPage::revealSelection()
{
    const TensorAddress selection = context().workspace().selection;
    if (selection == m_state.revealed)
        return;
    const Card* card = selection.part.isEmpty() ? m_state.index->findTag(selection.name) : nullptr;
    if (!card && m_indexFeed.isRunning())
        return;
    m_state.revealed = selection;
    if (!card)
        return;

    m_state.wanted = card->id;
    CurveSpec& spec = m_state.spec;
    if (spec.tab != Tab::All && spec.tab != tabOf(card->kind))
        spec.tab = Tab::All;
    if (!matchesFilter(selection.name, spec.tagFilter))
        spec.tagFilter.clear();
    if (!spec.maximised.isEmpty())
        spec.maximised = card->id;
    for (const CardSection& section : m_state.index->sections(spec)) {
        if (std::ranges::count(section.cards, *card) > 0)
            spec.collapsed.removeAll(section.id);
    }
    context().session.amend([&](Workspace& workspace) { workspace.setSpec(spec); });
}

void CurvesPage::refreshBar()
{
    std::set<Tab> filled;
    for (const Card& card : m_state.index->cards)
        filled.insert(tabOf(card.kind));
    if (filled.size() == 1)
        filled.clear();
    filled.insert({Tab::All, Tab::Runs, m_state.spec.tab});

    showTabs(*m_tabs, int(m_state.spec.tab), [&](int tab) { return filled.contains(Tab(tab)); });
    m_tagFilter->setEnabled(m_state.spec.tab != Tab::Runs);
    for (const auto& [box, text] :
         {std::pair(m_tagFilter, m_state.spec.tagFilter), std::pair(m_runFilter, m_state.spec.runFilter)}) {
        if (box->text() != text)
            box->setText(text);
    }
}

void CurvesPage::refreshSections()
{
    const CurveSpec& spec = m_state.spec;
    const CurveSpec deciding{.tab = spec.tab,
                             .tagFilter = spec.tagFilter,
                             .combined = spec.combined,
                             .pinned = spec.pinned,
                             .tableTags = spec.tableTags};
    if (deciding == m_sectionsSpec && m_state.index == m_sectionsIndex)
        return;
    m_sectionsSpec = deciding;
    m_sectionsIndex = m_state.index;
    m_grid->setSections(m_state.index->sections(deciding));
    emit stepsChanged();
}

void CurvesPage::refreshEmptyState()
{
    const bool isEmpty = m_grid->sections().empty();
    m_grid->setVisible(!isEmpty);
    m_empty->setVisible(isEmpty);
    if (!isEmpty)
        return;

    const Snapshot& snapshot = context().snapshot();
    const bool isLoading =
        std::ranges::any_of(snapshot.sources, [](const SourcePointer& source) { return source->isLoading; });
    if (isLoading || (m_indexFeed.isRunning() && !m_state.runs->empty()))
        m_empty->setText(tr("Reading…"), {});
    else if (m_state.all->empty())
        m_empty->setText(tr("No curves yet"), tr("Open a folder of training logs. If a run is about to "
                                                 "start, its curves appear here as they are written."));
    else if (m_state.runs->empty())
        m_empty->setText(tr("No runs are shown"), tr("Tick a run in the list of sources, or clear the filter "
                                                     "of runs and the condition under Where."));
    else if (m_state.spec.tab == Tab::Runs)
        m_empty->setText(tr("These runs have no scalars"), {});
    else if (m_state.spec.tagFilter.isEmpty())
        m_empty->setText(tr("Nothing of this kind was logged"), tr("The Runs tab has any hyperparameters."));
    else
        m_empty->setText(tr("No tag fits the filter"),
                         tr("Every word must occur in the tag. Globs such as train/* work too, and regular "
                            "expressions such as loss|lr."));
}

const Card* CurvesPage::currentCard() const
{
    const std::vector<CardFrame*> cards = m_grid->cardsInView();
    const auto touched =
        std::ranges::find(cards, m_state.touched(), [](CardFrame* frame) { return frame->card().id; });
    if (cards.empty())
        return nullptr;
    return &(touched == cards.end() ? cards.front() : *touched)->card();
}

std::optional<TensorAddress> CurvesPage::shownAddress() const
{
    const Card* card = currentCard();
    // A grid that has just been shown places its cards only once it has a size.
    if (!card && !m_grid->sections().empty() && !m_grid->sections().front().cards.empty())
        card = &m_grid->sections().front().cards.front();
    return card ? std::optional(m_state.addressOf(*card)) : std::nullopt;
}

std::vector<FigureRecipe> CurvesPage::figures(const Workspace& workspace) const
{
    std::vector<Card> cards;
    for (const CardFrame* frame : m_grid->cardsInView())
        cards.insert(&frame->card() == currentCard() ? cards.begin() : cards.end(), frame->card());
    return cardRecipes(context().snapshot(), workspace, cards);
}

std::vector<Step> CurvesPage::steps() const
{
    const Card* card = currentCard();
    return card ? loggedSteps(*m_state.runs, card->tags.front(), card->kind) : std::vector<Step>();
}

void CurvesPage::fit()
{
    m_state.edit(&CurveSpec::resetZooms);
    for (CardFrame* frame : m_grid->cardsInView())
        frame->fit();
}

bool CurvesPage::copySelection()
{
    return m_sweep->copyRows();
}

void CurvesPage::forget()
{
    m_indexFeed.forget();
    m_hparamFeed.forget();
    m_grid->dropCards();
}

void CurvesPage::pause()
{
    m_state.hover(std::nullopt);
    m_shownAddress.reset();
    m_grid->dropCards();
}

void CurvesPage::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape && !m_state.spec.maximised.isEmpty())
        m_state.edit([](CurveSpec& spec) { spec.maximised.clear(); });
    else
        Page::keyPressEvent(event);
}

PageKind curvesPage()
{
    return pageKindOf<CurvesPage, CurveSpec>(
        Text::tr("Curves"), Text::tr("Scalars, images, histograms and text over steps"), curveFigures);
}

} // namespace tensorscope
