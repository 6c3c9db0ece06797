// VTK draws into a framebuffer of our own context, and the picture is read back. So no widget needs OpenGL,
// a slow software renderer never holds up the GUI thread, and the window and exports share one path.

#include "views/scene/SceneModule.h"

#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QScopeGuard>
#include <QThread>
#include <QVersionNumber>

namespace tensorscope::nerf {
namespace {

/// A context that belongs to no thread, so that whichever worker holds the lock can take it.
class SharedContext {
public:
    SharedContext()
    {
        QSurfaceFormat format;
        format.setRenderableType(QSurfaceFormat::OpenGL);
        format.setVersion(3, 2);
        format.setProfile(QSurfaceFormat::CoreProfile);
        m_context.setFormat(format);
        if (!qEnvironmentVariableIsEmpty("DISPLAY"))
            m_context.create();
        // The group is deleted by an event, and a worker has no event loop.
        if (QOpenGLContextGroup* group = m_context.shareGroup())
            group->moveToThread(qGuiApp->thread());
        m_context.moveToThread(nullptr);
    }

    ~SharedContext()
    {
        m_context.moveToThread(QThread::currentThread());
        if (m_stage && m_context.makeCurrent(m_surface.get()))
            m_stage.reset();
    }

    /// GUI thread only.
    void addSurface()
    {
        if (m_surface)
            return;
        m_surface = std::make_unique<QOffscreenSurface>();
        m_surface->setFormat(m_context.format());
        if (m_context.isValid())
            m_surface->create();
    }

    void use(const std::function<void(SceneStage&)>& work)
    {
        if (!m_surface)
            throw Error(Text::tr("the 3D scene was not prepared for drawing"));
        const std::scoped_lock lock(m_mutex);
        m_context.moveToThread(QThread::currentThread());
        const auto handBack = qScopeGuard([this] {
            m_context.doneCurrent();
            m_context.moveToThread(nullptr);
        });
        if (!m_context.isValid() || !m_context.makeCurrent(m_surface.get()) || m_context.isOpenGLES()
            || !hasVersionForVtk())
            throw Error(Text::tr("the 3D scene needs an X server with OpenGL 3.2, and none was found. "
                                 "Without a display, xvfb-run provides one"));
        if (!m_stage)
            m_stage = moduleTable<SceneModule>().makeStage();
        work(*m_stage);
    }

private:
    /// Qt's offscreen platform reports the version that was asked for, so the driver is asked.
    bool hasVersionForVtk() const
    {
        const auto getString =
            reinterpret_cast<const char* (*)(GLenum)>(m_context.getProcAddress("glGetString"));
        return getString
            && QVersionNumber::fromString(QLatin1String(getString(GL_VERSION))) >= QVersionNumber(3, 2);
    }

    std::mutex m_mutex;
    std::unique_ptr<QOffscreenSurface> m_surface;
    QOpenGLContext m_context;
    std::unique_ptr<SceneStage> m_stage;
};

SharedContext& sharedContext()
{
    static std::mutex mutex;
    static std::unique_ptr<SharedContext> context;
    const std::scoped_lock lock(mutex);
    if (!context) {
        context = std::make_unique<SharedContext>();
        qAddPostRoutine([] { context.reset(); });
    }
    return *context;
}

void useStage(const std::function<void(SceneStage&)>& work)
{
    if (qGuiApp && QThread::currentThread() == qGuiApp->thread())
        prepareSceneRendering();
    sharedContext().use(work);
}

} // namespace

void loadSceneDriver()
{
    sharedContext();
}

void prepareSceneRendering()
{
    sharedContext().addSurface();
}

void requireSceneRendering()
{
    useStage([](SceneStage&) {});
}

QImage renderScene(const Scene& scene, const Shot& shot, const Task& task)
{
    QImage picture;
    useStage([&](SceneStage& stage) { picture = stage.draw(scene, shot, task); });
    return picture;
}

} // namespace tensorscope::nerf
