// Other libraries' paths with one call or one node for each object.
#include "Measure.h"

#include <SFML/Graphics.hpp>
#include <osg/Geometry>
#include <osg/MatrixTransform>
#include <osgViewer/Viewer>

using namespace Bench;

namespace {

void ReadWindow(Engine::Image& picture)
{
	picture = {Width, Height, std::vector<glm::u8vec4>(size_t(Width) * Height)};
	glReadPixels(0, 0, Width, Height, GL_RGBA, GL_UNSIGNED_BYTE, picture.Pixels.data());
	picture.FlipRows();
}

class Sfml : public Contender
{
public:
	explicit Sfml(const Workload& work)
	    : m_Work(work), m_Window({Width, Height}, "Bench"), m_Textures(work.Textures.size())
	{
		m_Window.setView(sf::View({0.0f, 0.0f}, {3.2f, -1.8f}));
		for (size_t i = 0; i < m_Textures.size(); i++)
		{
			m_Textures[i].create(16, 16);
			m_Textures[i].update(&work.Textures[i].Pixels[0].r);
			m_Textures[i].setSmooth(true);
		}
	}

	void DrawFrame(float shift, Engine::Image* picture) override
	{
		for (sf::Event event{}; m_Window.pollEvent(event);)
		{
		}
		m_Window.clear({26, 26, 26});
		for (size_t i = 0; i < m_Work.Objects.size(); i++)
		{
			const glm::mat4 m = Shifted(m_Work.Objects[i], shift);
			const glm::u8vec4 bytes(m_Work.Objects[i].Color * 255.0f + 0.5f);
			const sf::Color color(bytes.r, bytes.g, bytes.b);
			const std::array<sf::Vertex, 4> quad = {{{{-0.5f, -0.5f}, color, {0, 0}},
			                                         {{0.5f, -0.5f}, color, {16, 0}},
			                                         {{-0.5f, 0.5f}, color, {0, 16}},
			                                         {{0.5f, 0.5f}, color, {16, 16}}}};
			sf::RenderStates states(sf::Transform(m[0].x, m[1].x, m[3].x, m[0].y, m[1].y, m[3].y, 0, 0, 1));
			if (!m_Textures.empty())
				states.texture = &m_Textures[m_Work.Looks[i].Texture];
			m_Window.draw(quad.data(), quad.size(), sf::TriangleStrip, states);
		}
		if (picture)
			ReadWindow(*picture);
		m_Window.display();
	}

	void WaitIdle() override { glFinish(); }

	size_t CountDraws() const override { return m_Work.Objects.size(); }

private:
	const Workload& m_Work;
	sf::RenderWindow m_Window;
	std::vector<sf::Texture> m_Textures;
};

class OpenSceneGraph : public Contender
{
public:
	explicit OpenSceneGraph(const Workload& work) : m_Work(work)
	{
		const Shape& shape = work.Shapes[0];
		auto* geometry = new osg::Geometry;
		geometry->setUseVertexBufferObjects(true);
		geometry->setVertexArray(new osg::Vec3Array(unsigned(shape.Positions.size()),
		                                            reinterpret_cast<const osg::Vec3*>(shape.Positions.data())));
		geometry->addPrimitiveSet(new osg::DrawElementsUInt(GL_TRIANGLES, shape.Indices.begin(), shape.Indices.end()));
		auto* program = new osg::Program;
		program->addShader(new osg::Shader(osg::Shader::VERTEX, "void main() { gl_Position = ftransform(); }"));
		program->addShader(
		    new osg::Shader(osg::Shader::FRAGMENT, "uniform vec4 u_Color; void main() { gl_FragColor = u_Color; }"));
		auto* root = new osg::Group;
		root->getOrCreateStateSet()->setAttribute(program);
		for (const GLenum mode : {GL_CULL_FACE, GL_BLEND})
			root->getStateSet()->setMode(mode, osg::StateAttribute::ON);
		for (const Object& object : work.Objects)
		{
			m_Nodes.push_back(new osg::MatrixTransform);
			m_Nodes.back()->addChild(geometry);
			m_Nodes.back()->getOrCreateStateSet()->addUniform(
			    new osg::Uniform("u_Color", osg::Vec4(object.Color.r, object.Color.g, object.Color.b, 1.0f)));
			root->addChild(m_Nodes.back());
		}

		osg::DisplaySettings::instance()->setSyncSwapBuffers(0);
		m_Viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
		m_Viewer.setReleaseContextAtEndOfFrameHint(false);
		m_Viewer.setUpViewInWindow(0, 0, Width, Height);
		m_Viewer.setSceneData(root);
		osg::Camera& camera = *m_Viewer.getCamera();
		camera.setClearColor({Background, Background, Background, 1.0f});
		camera.setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
		camera.setCullingMode(osg::CullSettings::VIEW_FRUSTUM_CULLING);
		camera.setProjectionMatrix(osg::Matrixf(&work.Projection[0].x));
		camera.setViewMatrix(osg::Matrixf(&work.View[0].x));
		camera.setFinalDrawCallback(m_Reader);
		m_Viewer.realize();
		static_cast<osgViewer::GraphicsWindow*>(camera.getGraphicsContext())->setSyncToVBlank(false);
	}

	void DrawFrame(float shift, Engine::Image* picture) override
	{
		for (size_t i = 0; i < m_Nodes.size(); i++)
		{
			const glm::mat4 transform = Shifted(m_Work.Objects[i], shift);
			m_Nodes[i]->setMatrix(osg::Matrixf(&transform[0].x));
		}
		m_Reader->Picture = picture;
		m_Viewer.frame();
	}

	void WaitIdle() override { glFinish(); }

	size_t CountDraws() const override { return 0; }

private:
	struct Reader : osg::Camera::DrawCallback
	{
		void operator()(osg::RenderInfo&) const override
		{
			if (Picture)
				ReadWindow(*Picture);
		}

		using osg::Camera::DrawCallback::operator();
		Engine::Image* Picture = nullptr;
	};

	const Workload& m_Work;
	osgViewer::Viewer m_Viewer;
	std::vector<osg::MatrixTransform*> m_Nodes;
	osg::ref_ptr<Reader> m_Reader = new Reader;
};

}

int main(int argc, char** argv)
{
	return Measure(argc, argv, [](const std::string& name, const Workload& work) -> std::unique_ptr<Contender> {
		if (name == "sfml")
			return std::make_unique<Sfml>(work);
		return std::make_unique<OpenSceneGraph>(work);
	});
}
