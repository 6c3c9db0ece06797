#include "app/window/Notices.h"

#include "app/window/Documents.h"
#include "model/core/Paths.h"
#include "views/common/Widgets.h"

namespace tensorscope {

Notices::Notices(ViewContext& context, Documents& documents)
    : m_context(context)
    , m_documents(documents)
{
    connect(&context.store, &Store::changed, this, &Notices::refresh);
    connect(&documents, &Documents::failed, this, [this](const Error& error) {
        m_documentError = error;
        refresh();
    });
    connect(&documents, &Documents::warned, this, [this](const Error& problem) {
        m_documentWarnings.push_back(problem);
        refresh();
    });
    connect(&documents, &Documents::changed, this, [this] {
        m_documentWarnings.clear();
        m_documentError.reset();
        refresh();
    });
}

void Notices::refresh()
{
    if (m_documentError) {
        showText(Tone::Error, sentence(*m_documentError));
        return offer(tr("Dismiss"), [this] {
            m_documentError.reset();
            refresh();
        });
    }

    const std::vector<SourcePointer>& sources = m_context.snapshot().sources;
    const auto hasFailed = [](const SourcePointer& source) { return source->failure.has_value(); };
    const auto newestFailed = std::find_if(sources.rbegin(), sources.rend(), hasFailed);
    if (newestFailed != sources.rend())
        return showFailure(**newestFailed);

    if (!m_documentWarnings.empty()) {
        showText(Tone::Warning, sentence(m_documentWarnings));
        return offer(tr("Dismiss"), [this] {
            m_documentWarnings.erase(m_documentWarnings.begin());
            refresh();
        });
    }

    for (const SourcePointer& source : sources) {
        if (source->problems.empty() || m_dismissed.contains(source->problems.back().message()))
            continue;
        const Error& last = source->problems.back();
        const auto others = source->problems.size() - 1;
        showText(Tone::Warning,
                 others == 0
                     ? sentence(last)
                     : tr("%1 (and %2 more, under Problems in the tree)").arg(sentence(last)).arg(others));
        return offer(tr("Dismiss"), [this, message = last.message()] {
            m_dismissed.insert(message);
            refresh();
        });
    }
    clear();
}

void Notices::showFailure(const Source& source)
{
    const SourceSpec spec = source.spec;
    showText(Tone::Error, source.isUnrecognised && !spec.path.isEmpty()
                              ? tr("%1: it is in no known format.").arg(spec.path)
                              : sentence(*source.failure));
    if ((source.isUnrecognised || spec.raw) && !spec.path.isEmpty())
        offer(tr("Read as Raw Dump…"), [this, spec] { m_documents.chooseRawLayout(spec); });
    else if (isRemotePath(spec.path))
        offer(tr("Try Again"), [this] { m_documents.reload(); });
    else if (!spec.path.isEmpty())
        offer(tr("Locate…"), [this, spec] { m_documents.relink(spec); });
    offer(tr("Close"), [this, spec] {
        m_context.session.edit([&](Workspace& workspace) { workspace.closeSource(spec.name); });
    });
}

} // namespace tensorscope
