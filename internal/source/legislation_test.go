package source_test

import "testing"

func TestUSLMKeepsItsSentencesWhole(t *testing.T) {
	wantStructure(t, xmlStart+`<pLaw><main><title><num>TITLE I—</num><heading>FEES</heading>
		<section><num>SEC. 2. </num><sidenote><p>49 USC 1.</p></sidenote><heading>DATES.</heading>
		<subsection><num> (a) </num><content>From February <page>130 STAT. 622</page>10,<sidenote><p>Deadline.</p>
		</sidenote> strike <quotedText>“old”</quotedText>, “<quotedText>one</quotedText>” and
		<quotedText>two</quotedText> and insert:<quotedContent><subparagraph><num>“(E) </num>
		<content>$5.”</content></subparagraph></quotedContent>; and</content></subsection>
		<subsection changed="deleted"><num>(b)</num><content>Gone.</content></subsection>
		<continuation>So it ends.</continuation></section></title></main></pLaw>`,
		"<TITLE I—@1> TITLE I— FEES", "<SEC. 2.@2> SEC. 2. DATES.",
		"<(a)@3> (a) From February 10, strike “old”, “one” and “two” and insert:", "<@3 quoted> “(E) $5.”; and",
		"<marginal> 49 USC 1.", "<marginal> Deadline.", "<@2> So it ends.")
	wantStructure(t, xmlStart+`<scan><page>A firm must pay by day 30</page></scan>`, "A firm must pay by day 30")
}

func TestCLMLKeepsTheLawOfEachTerritoryApart(t *testing.T) {
	wantStructure(t, xmlStart+`<Legislation RestrictExtent="E+W+S"><Body><P1>
		<Pnumber><CommentaryRef Ref="c"/>6</Pnumber>
		<P1para><P2><Pnumber>1</Pnumber><P2para><Text>Pay <Repeal>£5</Repeal> <Addition>£9</Addition> under
		section<Character Name="NonBreakingSpace"/>33 <FootnoteRef Ref="f1"/>.</Text></P2para></P2>
		<P2><Pnumber>2</Pnumber><P2para><Text>File in <Repeal Extent="E+W">30</Repeal>
		<Addition Extent="E+W">14</Addition> days.</Text></P2para></P2></P1para></P1></Body>
		<Versions><Version><P1group RestrictExtent="S"><P1><Pnumber>6</Pnumber>
		<P1para><Text>Pay £2.</Text></P1para></P1>
		</P1group></Version></Versions>
		<Footnotes><Footnote id="f1"><FootnoteText><Para><Text>1972 c. 68.</Text></Para></FootnoteText></Footnote>
		</Footnotes><Commentaries><Commentary><Para><Text>S. 6 amended.</Text></Para></Commentary></Commentaries>
		</Legislation>`,
		"<6 (1)@2> 6 (1) Pay £9 under section 33{1}.", "<(2)@2 E+W> (2) File in 14 days.",
		"<editorial S> File in 30 days.", "<editorial S> 6 Pay £2.", "<footnote> 1 1972 c. 68.",
		"<editorial> S. 6 amended.")
}

func TestCLMLAmendmentsListsAndSchedules(t *testing.T) {
	item := func(attributes, text string) string {
		return "<ListItem " + attributes + "><Para><Text>" + text + "</Text></Para></ListItem>"
	}
	wantStructure(t, xmlStart+`<Legislation><Schedule><Number>SCHEDULE 1</Number><Reference>Regulation 7</Reference>
		<ScheduleBody><P1><Pnumber>1</Pnumber><P1para><Text>Insert—</Text>
		<BlockAmendment><P2><Pnumber>4</Pnumber><P2para><Text>Pay</Text></P2para></P2></BlockAmendment>
		<AppendText>;</AppendText><OrderedList Type="alpha" Decoration="parens">`+
		item("", "one,")+item(`NumberOverride="aa"`, "new,")+item("", "two.")+
		`</OrderedList></P1para></P1></ScheduleBody></Schedule></Legislation>`,
		"<SCHEDULE 1@1> SCHEDULE 1", "<1@2> 1 Insert—", "<@2 quoted> (4) Pay;",
		"<(a)@3> (a) one,", "<(aa)@3> (aa) new,", "<(b)@3> (b) two.", "<marginal> Regulation 7")
}

func TestACanadianSchedulesReferenceStaysUnderItsHeading(t *testing.T) {
	wantStructure(t, xmlStart+`<Statute><Schedule><ScheduleFormHeading><Label>SCHEDULE 1</Label>
		<OriginatingRef>(Section 5)</OriginatingRef><TitleText>Ferries</TitleText></ScheduleFormHeading>
		<Provision><Text>Bells</Text></Provision></Schedule></Statute>`,
		"<SCHEDULE 1@1> SCHEDULE 1 Ferries", "<marginal> (Section 5)", "<@1> Bells")
}

func TestAkomaNtosoIsReadAsAmended(t *testing.T) {
	wantStructure(t, xmlStart+`<akomaNtoso><act><meta><notes><note eId="n" marker="a"><p>Old.</p></note></notes></meta>
		<body><section><num>1.</num><content><p>Report in <del>30</del> <ins>10</ins> days<eol/>any loss of
		$500<noteRef href="#n"/> or mo<eol breakAt="2"/>re.<authorialNote marker="*"><p>Gross.</p></authorialNote></p>
		</content></section><section><num>2.</num><content><p><remark>[Repealed.]</remark></p></content></section>
		</body></act></akomaNtoso>`,
		"<1.@1> 1. Report in 10 days any loss of $500{a} or more.{*}", "<footnote> * Gross.",
		"<2.@1> 2.", "<editorial> [Repealed.]", "<footnote> a Old.")
}

func TestTheFederalRegistersIndentsAreNoSpaces(t *testing.T) {
	wantStructure(t, xmlStart+`<SECTION><SECTNO>§ 1.1</SECTNO><SUBJECT>Limits.</SUBJECT><P>
			(
			<E T="03">1</E>
			) Pay $500
			<SU>2</SU>
			<FTREF/>
			for each 10
			<SU>6</SU>
			tons of
			<E T="03">waste</E>
			, in bags of 8<FR>1/2</FR> feet.
		</P><P>Closing words.</P><FTNT><P>
			<SU>2</SU>
			Gross.</P></FTNT></SECTION>`,
		"<§ 1.1@1> § 1.1 Limits.", "(1) Pay $500{2} for each 10⁶ tons of waste, in bags of 8 1/2 feet.",
		"Closing words.", "<footnote> 2 Gross.")
}

func TestPowersStayApartFromTheirNumbers(t *testing.T) {
	for _, raised := range []string{
		"<SU>-6</SU>", `<E T="51">-6</E>`, "<sup>-6</sup>", "<Superior>−6</Superior>", "<Sup>-6</Sup>",
		`<HT TYPE="SUP">-6</HT>`, "<EXPONENT>-6</EXPONENT>", `<inline class="superscript">-6</inline>`,
	} {
		wantStructure(t, xmlStart+"<act><p>At most 10"+raised+" grams.</p></act>", "At most 10⁻⁶ grams.")
	}
	const math = `<math><mfrac><mrow><mi>A</mi><mo>+</mo><mi>B</mi></mrow>
		<msup><mi>x</mi><mn>2</mn></msup></mfrac></math>`
	wantStructure(t, xmlStart+"<act><p>Pay "+math+".</p></act>", "Pay (A+B)/(x²).")
	wantStructure(t, "<html><p>Pay "+math+".", "Pay (A+B)/(x²).")
}

func TestARaisedFigureInANumberOrATitleStaysApart(t *testing.T) {
	act := xmlStart + `<akomaNtoso><act><preface><docTitle>The 10<sup>6</sup> Act</docTitle></preface><body><article>
		<num>Art. 12<sup>1</sup></num><paragraph><num><sup>2bis</sup></num><content><p>Pay.</p></content></paragraph>
		</article></body></act></akomaNtoso>`
	wantStructure(t, act, "The 10⁶ Act", "<Art. 12¹ 2bis@2> Art. 12¹ 2bis Pay.")
	if got, want := pagesOf(t, act)[0].Title, "The 10⁶ Act"; got != want {
		t.Errorf("the title is %q, want %q", got, want)
	}
}

func TestRegMLIsTitledWithItsPartOfTheCFR(t *testing.T) {
	pages := pagesOf(t, xmlStart+`<regulation><fdsys><title>FERRY FARES</title></fdsys>
		<preamble><cfr><title>99</title><section>1077</section></cfr></preamble>
		<part><content><section><subject>Fares.</subject></section></content></part></regulation>`)
	if got, want := pages[0].Title, "99 CFR Part 1077 FERRY FARES"; got != want {
		t.Errorf("the title is %q, want %q", got, want)
	}
}

func TestRemovedTextIsLeftOut(t *testing.T) {
	wantStructure(t, xmlStart+`<act><p status="removed">Gone.</p><p>Pay <deleted-phrase>3</deleted-phrase>
		<added-phrase>2<fraction>1/2</fraction></added-phrase> per cent.</p></act>`, "Pay 2 1/2 per cent.")
}

func TestUnitsHaveTheirNumbersAndDepths(t *testing.T) {
	wantStructure(t, xmlStart+`<Statute><Body>
		<Heading level="1"><Label>PART 1</Label><TitleText>Fees</TitleText></Heading>
		<Section><MarginalNote>Duty</MarginalNote><Label>5</Label><Text>Pay</Text>
		<Paragraph><Label>(a)</Label><Text>a fee,</Text></Paragraph>
		<ContinuedSectionSubsection><Text>in cash.</Text></ContinuedSectionSubsection></Section>
		<Heading level="1"><TitleText>Other</TitleText></Heading><Section><Label>6</Label><Text>File.</Text></Section>
		</Body></Statute>`,
		"<PART 1@1> PART 1 Fees", "Duty", "<5@2> 5 Pay", "<(a)@3> (a) a fee,", "<@2> in cash.",
		"Other", "<6@1> 6 File.")
	wantStructure(t, xmlStart+`<ACT><DIVISION><TITLE><TI><P>TITRE II</P></TI></TITLE>
		<ARTICLE><TI.ART>Article 4 bis</TI.ART>
		<PARAG><NO.PARAG>1.</NO.PARAG><ALINEA>Payer.</ALINEA></PARAG></ARTICLE></DIVISION></ACT>`,
		"<TITRE II@1> TITRE II", "<Article 4 bis@2> Article 4 bis", "<1.@3> 1. Payer.")
	wantStructure(t, xmlStart+`<DIV5><HEAD>PART 2—FEES</HEAD><DIV8><HEAD>§ 2.1 Scope.</HEAD><P>Pay.</P></DIV8></DIV5>`,
		"<PART 2@1> PART 2—FEES", "<§ 2.1@2> § 2.1 Scope.", "<@2> Pay.")
}
