#pragma once

#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// One of a workspace's figures.
struct ListedFigure {
    /// Its page, as a file's name and as a heading.
    QString pageName;
    QString pageTitle;
    FigureRecipe recipe;
    /// The user has set it up, so it is an error if it cannot be made.
    bool isRequired = false;
};

/// Figures and tables as one HTML file, which loads nothing and runs nothing.
class WebPage {
public:
    /// The recipe's table as HTML, or else nothing. It is for a worker.
    static QString tableOf(const FigureRecipe& recipe, const Task& task);

    /// The picture, the table or both may be empty.
    void add(const ListedFigure& figure, const QByteArray& svg, const QString& table,
             const QStringList& remarks);
    QByteArray html(const QString& title) const;

private:
    QByteArray m_body;
    QStringList m_headings;
};

} // namespace tensorscope
