#pragma once

#include "readers/folders/FolderTree.h"
#include "readers/folders/Opened.h"

namespace tensorscope {

/// Sorts the files of an opened folder by what they are. Logs, problems and what is passed over go straight
/// into the survey; saved files wait in sets.
class Inventory {
public:
    /// The files of one checkpoint, and the folder that it counts as lying in.
    struct Set {
        QString folder;
        std::vector<const FoundFile*> members;
    };

    explicit Inventory(Survey& survey);

    void add(const FolderTree& tree);
    /// Hugging Face saves the whole history so far in each checkpoint, so only the newest is read.
    void addHistories();
    /// Gives a run the side files of a folder. A project has many, and only a run's own are worth a warning.
    void addSettings(const QString& folder, RunPlan& plan);

    const std::map<QString, Set>& sets() const { return m_sets; }

private:
    void addFile(const FoundFolder& folder, const FoundFile& file);
    void addLog(const QString& run, const std::shared_ptr<LogFile>& log);
    void addMember(const FoundFolder& folder, const FoundFile& file);
    bool noteHistory(const FoundFolder& folder, const FoundFile& file);
    void noteUnclaimed(const QString& path);

    Survey& m_survey;
    std::map<QString, Set> m_sets;
    std::map<QString, std::map<qsizetype, const FoundFile*>> m_sideFiles;
    std::map<QString, std::pair<Step, std::shared_ptr<LogFile>>> m_histories;
};

} // namespace tensorscope
