#pragma once

#include "model/core/LatestJob.h"
#include "views/common/ViewContext.h"
#include "views/export/FigureOptions.h"
#include "views/export/WebPage.h"

#include <deque>

namespace tensorscope {

/// The recipe's name, made safe for a file's.
QString fileNameFor(const FigureRecipe& recipe);

/// Carries out a window's exports: it prepares on a worker, draws the frame on the GUI thread, and finishes
/// and writes on a worker. Figures take their size and labels from the workspace.
class Exporter : public QObject {
    Q_OBJECT

public:
    struct Request {
        FigureRecipe recipe;
        /// One of the recipe's data files; none for its picture, in the format that the path's suffix says.
        std::optional<std::size_t> data;
        QString path;
    };

    Exporter(ViewContext& context, QObject* parent);

    void write(std::deque<Request> requests);
    /// `list` runs on a worker. A figure that cannot be made is left out, and named if it is required.
    void writeWebPage(const QString& path, const QString& title,
                      const std::function<std::vector<ListedFigure>(const Task&)>& list);
    void copyPicture(const FigureRecipe& recipe);
    void copyCommand(const FigureRecipe& recipe, const QString& output);
    bool isRunning() const { return m_job.isRunning(); }
    void cancel();

signals:
    /// What was done, in words for the user.
    void finished(const tensorscope::Result<QString>& outcome);

private:
    struct PageDraft;

    void addToPage(const std::shared_ptr<PageDraft>& draft);
    void prepareThen(const FigureRecipe& recipe,
                     const std::function<void(const Painting&, const FigureStyle&)>& draw);
    void writeNext();
    void save(const std::function<void(QIODevice&, const Task&)>& content);
    void fail(const Error& error);

    ViewContext& m_context;
    LatestJob m_job{m_context.activity, tr("Exporting")};
    std::deque<Request> m_requests;
    int m_written = 0;
    QStringList m_remarks;
};

} // namespace tensorscope
