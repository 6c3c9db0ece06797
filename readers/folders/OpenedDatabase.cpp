#include "readers/folders/Opened.h"

namespace tensorscope {
namespace {

class OpenedDatabase : public Opened {
public:
    OpenedDatabase(std::unique_ptr<Opened> file, Location folder)
        : m_file(std::move(file))
        , m_folder(std::move(folder))
    {
    }

    std::optional<Survey> survey(const Task& task) override
    {
        if (std::optional<Survey> own = m_file->survey(task)) {
            const auto plan = own->plans.begin();
            if (plan == own->plans.end() || plan->second.logs.empty()
                || plan->second.logs.front()->format().logKind != LogKind::Database) {
                m_database = nullptr;
                return own;
            }
            m_database = plan->second.logs.front();
            m_isStale = true;
        }
        if (!m_database)
            return std::nullopt;
        for (const char* name : {"mlruns", "mlartifacts", "artifacts"})
            update(name, task);
        if (!std::exchange(m_isStale, false))
            return std::nullopt;

        Survey survey{.databases = {m_database}};
        for (const auto& [name, store] : m_stores) {
            std::ranges::copy(store.survey.problems, std::back_inserter(survey.problems));
            for (const auto& [run, plan] : store.survey.plans) {
                if (!plan.trackerId.isEmpty() && plan.logs.empty())
                    survey.plans.emplace(childPath(name, run), plan);
            }
        }
        return survey;
    }

private:
    struct Store {
        std::unique_ptr<Opened> folder;
        Survey survey;
    };

    void update(const QString& name, const Task& task)
    {
        if (!m_stores.contains(name) && !m_folder.child(name).isKnownToExist())
            return;
        Store& store = m_stores[name];
        if (!store.folder)
            store.folder = openedFolder(m_folder.child(name), folderFormats());
        if (std::optional<Survey> survey = store.folder->survey(task)) {
            store.survey = std::move(*survey);
            m_isStale = true;
        }
    }

    std::unique_ptr<Opened> m_file;
    Location m_folder;
    LogPointer m_database;
    std::map<QString, Store> m_stores;
    bool m_isStale = false;
};

} // namespace

std::unique_ptr<Opened> withArtifacts(std::unique_ptr<Opened> file, const Location& folder)
{
    return std::make_unique<OpenedDatabase>(std::move(file), folder);
}

} // namespace tensorscope
